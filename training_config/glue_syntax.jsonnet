// Classification with an RGCN over the data's dependency trees.
//   synie train training_config/glue_syntax.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').rgcn('dependency')
