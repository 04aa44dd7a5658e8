// The biaffine parser, without its data: what parser_biaffine.jsonnet and `trees.parser` share.
local vars = (import 'variables.libsonnet')();

(import 'recipe.libsonnet')(vars, paper={
  transformer: 'bert-base-cased',
  trainer: { epochs: 10, batch_size: 32, learning_rate: 3e-5, added_learning_rate: 1e-3, warmup: 0.06 },
}, cpu={ epochs: 4, added_learning_rate: 2e-3 }) {
  // Every seed of a tagger shares one parser.
  seed: 0,
  dataset_reader: { type: 'parse' },
  model: { type: 'biaffine_parser', embedder: { type: 'transformer' } },
}
