// synie study does_syntax_help [--var data_dir=DIR --var task=srl|ner|relations|re|classification --var scale=cpu]
// Parsed trees come from a parser that is trained on the data's own trees, or from --var parser=P.
// Data with no trees gets --var gold=no. The parser is then the ready model en, unless another is named.
local s = import '../base/study.libsonnet';
local extracts = s.variable('task') == 'relations';
local encoder = s.given('encoder', 'syntax_gnn');
local extraction = {
  task: 'relations',
  baseline: { name: 'Baseline', role: 'baseline', config: 'entities_and_relations' },
  with_graph(name):: { name: name, config: 'entities_and_relations', set: { 'model.encoder.type': encoder } },
};
local t = if extracts then extraction else import '../base/task_study.libsonnet';
local gold = s.given('gold', 'yes');
local parser = s.given('parser', if gold == 'no' then 'en' else 'in-domain');
assert gold == 'yes' || gold == 'no' : '--var gold=%s: choose yes or no' % gold;
assert gold == 'yes' || parser != 'in-domain' : '--var gold=no: an in-domain parser needs gold trees to learn from; name another, as in --var parser=en';

local gold_trees = t.with_graph('Gold trees');
local mixed = t.with_graph('Gold to train, parsed to test') + s.trees('file', parser);
local parsed =
  if parser == 'in-domain' then t.with_graph('Parsed trees, jackknifed') + s.trees('jackknife', parser)
  else t.with_graph('Parsed trees') + s.trees(parser, parser);
local joint = { name: 'Gold trees, Joint Fusion' } + (
  if extracts then { config: 'entities_and_relations', set: { 'model.embedder.type': 'joint_fusion', 'model.embedder.encoder.type': encoder } }
  else { config: s.fusion(t.task, 'joint') } + t.encoder_at('model.embedder.encoder')
);
local control(name, graph) = t.with_graph(name) { role: 'control', set+: { 'dataset_reader.graph.type': graph } };

s.study('Does syntax help?') {
  conditions:
    [t.baseline]
    + (if gold == 'no' then [] else [gold_trees] + (if t.task == 'classification' then [] else [joint]) + [mixed])
    + [parsed, control('Sequential graph', 'sequential'), control('Balanced tree', 'balanced'), control('Complete graph', 'complete')],
  tree_quality: if gold == 'yes' then [{ parsed: row.name, gold: gold_trees.name } for row in [mixed, parsed]],
  [if s.is_revised then 'without_trees']: { gold: 'no' },
  notes: ["Parsed trees come from %s." % if parser == 'in-domain' then "an in-domain parser, trained on the data's own trees" else parser],
}
