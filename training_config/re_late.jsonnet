// Relation extraction with Late Fusion over the data's own trees.
//   synie train training_config/re_late.jsonnet [--var corpus=tacred --var data_dir=DIR]
(import 'base/re.libsonnet') + (import 'base/fusion.libsonnet').late
