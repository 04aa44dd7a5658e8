// Relation extraction with Joint Fusion over the data's own trees.
//   synie train training_config/re_joint.jsonnet [--var corpus=tacred --var data_dir=DIR]
(import 'base/re.libsonnet') + (import 'base/fusion.libsonnet').joint
