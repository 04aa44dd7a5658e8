// Named entity recognition with the transformer alone.
//   synie train training_config/ner_baseline.jsonnet [--var corpus=ewt]
import 'base/ner.libsonnet'
