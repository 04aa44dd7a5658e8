// synie study sachan_table2 [--var corpus=conll2012 --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').fusions(
  'Sachan et al., Table 2: fusion for roles', 'srl', 'conll2012', 86.49, [89.18, 89.89]
)
