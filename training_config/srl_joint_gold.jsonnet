// Semantic role labelling with Joint Fusion over the data's own trees.
//   synie train training_config/srl_joint_gold.jsonnet [--var corpus=ewt]
(import 'base/srl.libsonnet') + (import 'base/fusion.libsonnet').joint
