// Relation extraction with the transformer alone.
//   synie train training_config/re_baseline.jsonnet [--var corpus=semeval]
import 'base/re.libsonnet'
