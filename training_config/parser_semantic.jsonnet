// A biaffine parser of semantic graphs whose nodes are words, such as DM. The data's records need a "graph".
//   synie train parser_semantic --var corpus=redwoods [--var scale=cpu]
local vars = (import 'base/variables.libsonnet')('sample_pairs');
local training = import 'base/training.libsonnet';

training.recipe(vars, paper={
  transformer: (import 'base/families.libsonnet').transformers.roberta_base,
  trainer: { epochs: 10, batch_size: 32, learning_rate: 3e-5, added_learning_rate: 1e-3, warmup: 0.06 },
}, cpu={ epochs: 4, added_learning_rate: 3e-3 }) + {
  data: vars.data,
  dataset_reader: { type: 'layers' },
  model: { type: 'multi_head', lstm_width: 256, heads: [{ type: 'graph' }] },
  trainer+: { max_gradient_norm: 5 },
}
