// synie study sachan_table9 [--var corpus=conll2005 --var data_dir=DIR | --var corpus=ewt]
// CoNLL-2005 has Brown as its other domain. On EWT, each genre in turn is kept out of training.
local s = import '../base/study.libsonnet';
local models = (import '../base/families.libsonnet').transformers;
local figures = { [models.bert_base]: [87.48, 90.12], [models.bert_large]: [88.49, 90.70], [models.roberta_large]: [89.47, 91.48] };
local pair = [s.baseline('srl'), { name: s.fusion_name.late, config: 'srl_late_gold' }];
local genres = if s.vars.corpus == 'ewt' then ['answers', 'email', 'newsgroup', 'reviews', 'weblog'] else [null];

s.study('Sachan et al., Table 9: out of domain, with gold trees', 5) {
  conditions: [
    pair[i] {
      group: s.group([transformer.name, if genre != null then 'without ' + genre]),
      vars: transformer.vars,
      set: { 'data.held_out_genre': genre },
    } + s.paper('conll2005', figures[transformer.name][i])
    for transformer in s.transformers(std.objectFields(figures))
    for genre in genres
    for i in [0, 1]
  ],
  notes:
    if s.applies('conll2005') then [
      'On Brown the paper has, for the baseline and Late Fusion: 81.5 and 83.9 with BERT-base, 82.5 and 84.6 with '
      + 'BERT-large, and 84.0 and 85.5 with RoBERTa-large.',
    ] else if s.vars.is_sample then ['The sample has one domain, so there is no out-of-domain table.'],
} + s.given_predicates
