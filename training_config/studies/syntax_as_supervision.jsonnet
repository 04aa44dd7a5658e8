// synie study syntax_as_supervision [--var corpus=ewt --var scale=cpu | --var data_dir=DIR [--var treebank=ewt|DIR]]
// Does learning trees beside the roles help, when no tree is given at test time?
// With --var gold=no, the data needs no trees of its own, and they all come from the treebank.
local s = import '../base/study.libsonnet';
local treebank = s.variable('treebank');
local gold = s.given('gold', 'yes');
assert gold == 'yes' || gold == 'no' : '--var gold=%s: choose yes or no' % gold;
assert gold == 'yes' || treebank != null : 'without trees in the data, name a treebank to learn them from, as in --var treebank=ewt';

local kinds = {
  none: { name: 'No syntax', role: 'baseline' },
  latent: { name: 'Latent tree', role: 'control' },
  trivial: { name: 'Trivial trees', role: 'control' },
  auxiliary: { name: 'Auxiliary loss' },
  soft: { name: 'Soft tree' },
  gold: { name: 'Gold trees' },
};
local learns(syntax) = std.member(['trivial', 'auxiliary', 'soft'], syntax);
local condition(syntax, group) = kinds[syntax] {
  config: 'srl_one_pass',
  group: group,
  vars: { syntax: syntax, [if treebank != null && learns(syntax) then 'treebank']: treebank },
};

local genre = 'reviews';
local across_genres(syntax) = condition(syntax, 'Roles from %s, trees from the other genres' % genre) {
  set: { 'data.genre': genre, 'data.layers': ['frames', 'senses'] } + (
    if learns(syntax) then { 'data.more': [{ corpus: 'ewt', dir: s.vars.data_dir, held_out_genre: genre, layers: ['heads', 'pos'] }] }
    else { 'data.rate': 2.5, 'trainer.batch_size': 16 }
  ),
};

s.study('Syntax as supervision') {
  conditions: [
    condition(syntax, share.group) { vars+: { share: share.value } }
    for share in [{ value: '0.1', group: '10% of the roles' }, { value: '1', group: 'All of the roles' }]
    for syntax in ['none', 'latent', 'trivial', 'auxiliary', 'soft'] + (if gold == 'yes' then ['gold'] else [])
  ] + (if s.vars.corpus == 'ewt' && treebank == null then std.map(across_genres, ['none', 'soft']) else []),
  recovery: { condition: kinds.soft.name, ceiling: if gold == 'yes' then kinds.gold.name },
  without_trees: { gold: 'no' },
  notes: [
    'Only Gold trees is given a tree at test time. Trivial trees sees the same sentences as Soft tree, for the same '
    + 'number of updates. Soft tree and Auxiliary loss also learn parts of speech, where the trees come with them.',
  ],
}
