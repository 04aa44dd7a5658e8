// An ablation with no graph: the transformer's states, max-pooled.
//   synie train training_config/glue_pooling.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').encoder('pass_through')
