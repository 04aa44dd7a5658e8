// synie study yu_table3 [--var corpus=glue --var data_dir=DIR]
(import '../base/yu_study.libsonnet').graphs(
  'Yu et al., Table 3: the mean degree of the semantic graphs',
  "On GLUE's DM graphs, the paper has mean degrees from 1.74 to 1.94."
)
