// A control: an RGCN over a chain of the words.
//   synie train training_config/glue_sequential.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').rgcn('sequential')
