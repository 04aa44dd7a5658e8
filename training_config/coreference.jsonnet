// Adds chains to a finished model, whose other layers stay as they are. With GUM, this takes 16 minutes on one core.
//   synie train coreference [--var corpus=gum | --var data_dir=DIR] [--set init_from=MODEL]
local vars = (import 'base/variables.libsonnet')('sample_chains');
local is_gum = vars.corpus == 'gum';

{
  init_from: 'en',
  stage: { type: 'chains' },
  seed: vars.seed,
  data: vars.data + (if is_gum then { more: [{ corpus: 'litbank', rate: 0.5 }] } else {}),
  trainer: {
    min_epochs: 12,
    min_updates: 300,
    batch_size: 1,
    learning_rate: if is_gum then 1e-3 else 5e-4,
    warmup: 0.1,
    weight_decay: 0.05,
    max_gradient_norm: 50,
    mixed_precision: 'int8',
    device: 'cpu',
  },
}
