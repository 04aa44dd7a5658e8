// The training setup of Sachan et al. (2021), which role labelling, NER and relation extraction adjust.
function(vars, paper, cpu) (import 'data.libsonnet')(vars) + (import 'recipe.libsonnet')(vars, {
  transformer: 'bert-base-cased',
  trainer: { batch_size: 16, learning_rate: 2e-5, adam_epsilon: 1e-9, evaluate_every: 2000 } + paper,
}, cpu)
