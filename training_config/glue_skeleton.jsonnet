// Classification with an RGCN over the core edges of the data's semantic graphs.
//   synie train training_config/glue_skeleton.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').rgcn('skeleton')
