// synie study sachan_table7 [--var corpus=ontonotes --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').sources(
  'Sachan et al., Table 7: the source of the trees, for entities', 'ner', 'ontonotes', 89.18,
  gold=[88.97, 88.94], parsed=[89.12, 88.97]
)
