// synie study sachan_table3 [--var corpus=ontonotes --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').fusions(
  'Sachan et al., Table 3: fusion for entities', 'ner', 'ontonotes', 89.18, [88.97, 88.94]
)
