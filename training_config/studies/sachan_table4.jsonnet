// synie study sachan_table4 [--var corpus=tacred --var data_dir=DIR]
(import '../base/sachan_study.libsonnet').fusions(
  'Sachan et al., Table 4: fusion for relations', 're', 'tacred', 77.09, [77.38, 72.52]
)
