// A biaffine dependency parser, to give as --parser, trees.train or trees.test.
//   synie train training_config/parser_biaffine.jsonnet [--var corpus=ewt]
local vars = (import 'base/variables.libsonnet')();

(import 'base/parser.libsonnet') { seed: vars.seed, data: (import 'base/data.libsonnet')(vars).data }
