// Named entity recognition with Late Fusion over the data's own trees.
//   synie train training_config/ner_late_gold.jsonnet [--var corpus=ewt]
(import 'base/ner.libsonnet') + (import 'base/fusion.libsonnet').late
