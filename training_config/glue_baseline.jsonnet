// Classification with the transformer alone.
//   synie train training_config/glue_baseline.jsonnet [--var corpus=cola --var data_dir=DIR]
import 'base/glue.libsonnet'
