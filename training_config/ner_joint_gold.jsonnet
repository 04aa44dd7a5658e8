// Named entity recognition with Joint Fusion over the data's own trees.
//   synie train training_config/ner_joint_gold.jsonnet [--var corpus=ewt]
(import 'base/ner.libsonnet') + (import 'base/fusion.libsonnet').joint
