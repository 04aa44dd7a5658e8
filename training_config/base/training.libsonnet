// The pieces that every task's config is put together from.
local default_vars = (import 'variables.libsonnet')();
local models = (import 'families.libsonnet').transformers;

{
  // A transformer and a trainer. `paper` is the paper's transformer and trainer; `cpu` is a short schedule.
  recipe(vars, paper, cpu)::
    local transformer = vars.transformer(paper.transformer);
    // A short schedule needs high rates, and the smaller the transformer, the higher the rate it bears.
    local cpu_rates = std.get({
      [vars.small_transformer]: { learning_rate: 5e-4, added_learning_rate: 2e-3 },
      [models.minilm]: { learning_rate: 2e-4, added_learning_rate: 5e-4 },
    }, transformer, { learning_rate: 3e-5, added_learning_rate: 2e-4 });
    local trainer =
      if !vars.is_cpu then paper.trainer
      else { batch_size: 32, warmup: 0.06, weight_decay: 0.01 } + cpu_rates + cpu
           + (if vars.is_sample then { epochs: 20, batch_size: 16, evaluate_every: 50 } else {});
    {
      seed: vars.seed,
      transformer: transformer,
      trainer:
        if vars.has_exact_epochs then trainer
        else { [key]: trainer[key] for key in std.objectFields(trainer) if key != 'epochs' }
             + { min_epochs: trainer.epochs, min_updates: 300 },
    },

  // The biaffine parser, without its data: what parser_biaffine.jsonnet and `trees.parser` share.
  parser:: $.recipe(default_vars, paper={
    transformer: models.bert_base,
    trainer: { epochs: 10, batch_size: 32, learning_rate: 3e-5, added_learning_rate: 1e-3, warmup: 0.06 },
  }, cpu={ epochs: 4, added_learning_rate: 2e-3 }) {
    // Every seed of a tagger shares one parser.
    seed: 0,
    dataset_reader: { type: 'parse' },
    model: { type: 'biaffine_parser', embedder: { type: 'transformer' } },
  },

  // Where a task's records and their trees come from.
  data(vars):: {
    data: vars.data,
    // `parser` is trained only if a source is "in-domain" or "jackknife".
    trees: { train: 'file', test: 'file', parser: $.parser },
  },

  // The training setup of Sachan et al. (2021), which role labelling, NER and relation extraction adjust.
  sachan(vars, paper, cpu):: $.data(vars) + $.recipe(vars, {
    transformer: models.bert_base,
    trainer: { batch_size: 16, learning_rate: 2e-5, adam_epsilon: 1e-9, evaluate_every: 2000 } + paper,
  }, cpu),
}
