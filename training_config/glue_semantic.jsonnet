// Classification with an RGCN over the data's semantic graphs (SIFT). Data with none gets those of en-dm.
//   synie train training_config/glue_semantic.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').rgcn('semantic')
