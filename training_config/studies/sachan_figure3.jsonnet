// synie study sachan_figure3 [--var corpus=conll2005 --var data_dir=DIR]
local s = import '../base/study.libsonnet';
local late(name, train, test) = { name: name, config: 'srl_late_gold' } + s.trees(train, test);
local gold = 'Gold trees';
local parsed = '%s trees' % s.parser_name;
local mixed = 'Gold to train, %s to test' % s.parser_name;
local line(text) = if s.applies('conll2005') && s.parser == 'stanza' then text;

s.study('Sachan et al., Figure 3: how F1 follows the quality of the tree, in Late Fusion', 5) {
  conditions: [s.baseline('srl'), late(gold, 'file', 'file'), late(parsed, s.parser, s.parser), late(mixed, 'file', s.parser)],
  tree_quality: [
    { parsed: parsed, gold: gold, paper: line('y = 0.075x - 9.27') },
    { parsed: mixed, gold: gold, paper: line('y = 0.345x - 38.9') },
  ],
} + s.given_predicates
