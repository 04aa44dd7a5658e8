// synie study sachan_table8 [--var corpus=conll2005 --var data_dir=DIR]
local s = import '../base/study.libsonnet';
local figures = {
  'bert-large-cased': [88.49, 90.70],
  'bert-large-cased-whole-word-masking': [88.45, 90.75],
  'roberta-large': [89.47, 91.48],
};
local pair = [s.baseline('srl'), { name: 'Late Fusion', config: 'srl_late_gold' }];

s.study('Sachan et al., Table 8: larger transformers, with gold trees', 5) {
  conditions: [
    pair[i] { group: transformer.name, vars: transformer.vars } + s.paper('conll2005', figures[transformer.name][i])
    for transformer in s.transformers(std.objectFields(figures))
    for i in [0, 1]
  ],
}
