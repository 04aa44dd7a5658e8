// A control: an RGCN over a balanced tree of the words.
//   synie train training_config/glue_balanced.jsonnet [--var corpus=cola --var data_dir=DIR]
(import 'base/glue.libsonnet') + (import 'base/fusion.libsonnet').rgcn('balanced')
