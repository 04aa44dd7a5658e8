// An ablation with no graph: six new transformer layers, max-pooled.
//   synie train training_config/glue_transformer.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').encoder('transformer')
