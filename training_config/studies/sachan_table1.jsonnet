// synie study sachan_table1 [--var corpus=conll2005 --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').fusions(
  'Sachan et al., Table 1: fusion for roles', 'srl', 'conll2005', 87.48, [90.12, 90.97]
)
