// A transformer and a trainer. `paper` is the paper's transformer and trainer; `cpu` is a short schedule.
function(vars, paper, cpu)
  local transformer = vars.transformer(paper.transformer);
  // A short schedule needs high rates, and the smaller the transformer, the higher the rate it bears.
  local cpu_rates = std.get({
    [vars.small_transformer]: { learning_rate: 5e-4, added_learning_rate: 2e-3 },
    'sentence-transformers/all-MiniLM-L6-v2': { learning_rate: 2e-4, added_learning_rate: 5e-4 },
  }, transformer, { learning_rate: 3e-5, added_learning_rate: 2e-4 });
  {
    seed: vars.seed,
    transformer: transformer,
    trainer:
      if !vars.is_cpu then paper.trainer
      else { batch_size: 32, warmup: 0.06, weight_decay: 0.01 } + cpu_rates + cpu
           + (if vars.is_sample then { epochs: 20, batch_size: 16, evaluate_every: 50 } else {}),
  }
