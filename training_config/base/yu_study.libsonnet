// What the studies of Yu et al. (2022) share. --var corpus=glue stands for all of a table's tasks.
local s = import 'study.libsonnet';
local families = import 'families.libsonnet';
local tasks = families.glue_tasks;

// The paper's dev scores, in the order of `tasks`.
local figures = {
  [families.transformers.roberta_base]: {
    baseline: [63.1, 90.1, 91.0, 94.6, 79.0, 93.0, 91.8, 87.7],
    semantic: [64.8, 90.5, 91.3, 95.1, 81.0, 93.2, 91.9, 87.9],
    skeleton: [65.6, 90.6, 91.4, 95.2, 81.8, 93.2, 91.9, 87.9],
    sequential: [65.5, 90.9, 91.4, 95.2, 81.3, 93.2, 91.9, 87.9],
    syntax: [63.5, 90.4, 91.1, 94.7, 80.9, 92.8, 91.8, 87.9],
    balanced: [65.3, 90.5, 91.5, 95.4, 81.1, 93.2, 91.9, 87.9],
    pooling: [64.5, null, null, null, 80.4, null, null, null],
    transformer: [64.8, null, null, null, 81.2, null, null, null],
  },
  [families.transformers.roberta_large]: {
    baseline: [68.0, 90.1, 92.3, 96.1, 85.1, 94.5, 91.9, 90.3],
    semantic: [69.7, 91.3, 92.6, 96.3, 87.0, 94.7, 92.1, 90.4],
    skeleton: [71.6, 91.8, 92.6, 96.4, 88.5, 94.8, 92.1, 90.4],
    sequential: [70.7, 91.9, 92.6, 96.5, 88.7, 94.7, 92.1, 90.4],
    pooling: [69.4, null, null, null, 86.7, null, null, null],
    transformer: [70.1, null, null, null, 87.1, null, null, null],
  },
};
local models = {
  baseline: { name: 'Baseline', role: 'baseline' },
  semantic: { name: 'Semantic graph' },
  skeleton: { name: 'Skeleton' },
  // GLUE has no trees of its own.
  syntax: { name: 'Dependency tree' }
          + if s.vars.is_sample || s.parser == 'file' then {} else s.trees(s.parser, s.parser),
  sequential: { name: 'Sequential graph', role: 'control' },
  balanced: { name: 'Balanced tree', role: 'control' },
  pooling: { name: 'Zero layers', role: 'control' },
  transformer: { name: 'Extra transformer', role: 'control' },
};
// The RGCN's two layers have 80 bases and a self loop each. Pairs add two more, and the attention between them.
local rgcn_parameters(corpus) =
  (if std.member(['mrpc', 'stsb', 'rte', 'qnli', 'qqp', 'mnli'], corpus) then 4 * 81 + 5 else 2 * 81) * 512 * 512;
local as_large_as_rgcn(corpus) =
  if s.is_revised && !s.vars.is_cpu then { set+: { 'model.encoder.num_parameters': rgcn_parameters(corpus) } } else {};

{
  all_tasks: tasks,
  corpora(wanted):: if s.vars.corpus == 'glue' then wanted else [if s.vars.is_sample then 'sample_pairs' else s.vars.corpus],

  condition(model, corpus):: models[model] { config: 'glue_' + model, vars: if corpus == null then {} else { corpus: corpus } }
                             + if model == 'transformer' then as_large_as_rgcn(corpus) else {},

  table(wanted, kinds):: [
    $.condition(model, corpus) {
      group: s.group([if s.vars.corpus == 'glue' then corpus, transformer.name]),
      vars+: transformer.vars,
      local row = std.get(std.get(figures, transformer.name, {}), model),
      paper: if row != null && std.member(tasks, corpus) then row[std.find(corpus, tasks)[0]],
    }
    for corpus in $.corpora(wanted)
    for transformer in s.transformers(std.objectFields(figures))
    for model in kinds
  ],

  graphs(title, note):: s.study(title) {
    conditions: [],
    graph_corpora: [{ corpus: corpus, dir: s.vars.data_dir } for corpus in $.corpora(tasks)],
    notes: [note],
  },
}
