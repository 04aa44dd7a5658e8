// The conditions of a study that runs on any task: --var task=srl, ner, re or classification.
local s = import 'study.libsonnet';
local families = import 'families.libsonnet';
local usual = if std.member(['tacred', 'semeval'], s.vars.corpus) then 're'
              else if s.vars.corpus == 'ontonotes' then 'ner'
              else if std.member(families.glue_tasks + ['sample_pairs'], s.vars.corpus) then 'classification'
              else 'srl';
local task = s.given('task', usual);
assert std.member(families.tasks, task) :
       '--var task=%s: choose srl, ner, relations, re or classification' % task;

{
  task: task,
  baseline: s.baseline(if task == 'classification' then 'glue' else task),
  // The syntax-GNN has no weights for edge types, so every graph gets the same number of parameters.
  // --var encoder replaces it, and leaves the baseline alone.
  with_graph(name):: { name: name } + (
    if task == 'classification' then { config: 'glue_syntax', set: { 'model.encoder.type': 'syntax_gnn' } }
    else { config: s.fusion(task, 'late') }
  ) + $.encoder_at('model.encoder'),
  encoder_at(key):: if s.variable('encoder') == null then {} else { set+: { [key + '.type']: s.variable('encoder') } },
}
