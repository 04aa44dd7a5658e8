// synie study sachan_table6 [--var corpus=conll2012 --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').sources(
  'Sachan et al., Table 6: the source of the trees, for roles', 'srl', 'conll2012', 86.49,
  gold=[89.18, 89.89], in_domain=[86.48, 86.33], parsed=[86.45, 86.49]
)
