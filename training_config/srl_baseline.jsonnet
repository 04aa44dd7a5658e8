// Semantic role labelling with the transformer alone.
//   synie train training_config/srl_baseline.jsonnet [--var corpus=ewt]
import 'base/srl.libsonnet'
