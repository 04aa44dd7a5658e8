// synie study sachan_table5 [--var corpus=conll2005 --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').sources(
  'Sachan et al., Table 5: the source of the trees, for roles', 'srl', 'conll2005', 87.48,
  gold=[90.12, 90.97], in_domain=[87.39, 87.52], parsed=[87.45, 87.36]
)
