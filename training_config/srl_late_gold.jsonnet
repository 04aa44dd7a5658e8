// Semantic role labelling with Late Fusion over the data's own trees.
//   synie train training_config/srl_late_gold.jsonnet [--var corpus=ewt]
(import 'base/srl.libsonnet') + (import 'base/fusion.libsonnet').late
