// synie study yu_table4 [--var corpus=glue --var data_dir=DIR]
(import '../base/yu_study.libsonnet').graphs(
  'Yu et al., Table 4: how much of a graph its skeleton keeps',
  "On GLUE's DM graphs, the paper's skeletons keep 82 to 93% of the nodes and 75 to 89% of the edges."
)
