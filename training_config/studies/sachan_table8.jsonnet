// synie study sachan_table8 [--var corpus=conll2005 --var data_dir=DIR]
local s = import '../base/study.libsonnet';
local models = (import '../base/families.libsonnet').transformers;
local figures = {
  [models.bert_large]: [88.49, 90.70],
  [models.bert_whole_word]: [88.45, 90.75],
  [models.roberta_large]: [89.47, 91.48],
};
local pair = [s.baseline('srl'), { name: s.fusion_name.late, config: 'srl_late_gold' }];

s.study('Sachan et al., Table 8: larger transformers, with gold trees', 5) {
  conditions: [
    pair[i] { group: transformer.name, vars: transformer.vars } + s.paper('conll2005', figures[transformer.name][i])
    for transformer in s.transformers(std.objectFields(figures))
    for i in [0, 1]
  ],
} + s.given_predicates
