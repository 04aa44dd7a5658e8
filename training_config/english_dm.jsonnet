// The ready model en-dm: a graph head on the backbone of en, whose transformer stays as it is.
//   synie train english_dm --var corpus=redwoods
local vars = (import 'base/variables.libsonnet')('sample_pairs');

{
  seed: vars.seed,
  transformer: (import 'base/families.libsonnet').transformers.roberta_base,
  init_from: 'en',
  // Some corpora, such as SST-2, are all in lower case.
  data: vars.data { more: [vars.data { case: 'lower', fraction: 0.15, rate: 0.5 }] },
  dataset_reader: { type: 'layers' },
  model: {
    type: 'multi_head',
    embedder: { type: 'transformer', adapter_rank: 16, dropout: 0, frozen_layers: 12 },
    lstm_width: 256,
    heads: [{ type: 'graph', label_dim: 64, dropout: 0.2 }],
  },
  trainer: { epochs: 12, batch_size: 32, learning_rate: 2e-3, warmup: 0.03, weight_decay: 0.05, max_gradient_norm: 5 },
}
