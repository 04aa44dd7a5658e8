// One pass finds the predicates, their senses and roles, and the tree. It learns syntax, and needs none to predict.
//   synie train srl_one_pass [--var corpus=ewt] [--var syntax=soft] [--var treebank=ewt|DIR] [--var share=0.1]
local vars = (import 'base/variables.libsonnet')();
local training = import 'base/training.libsonnet';

// For each kind of syntax: the head that gives the tree, and whether it learns from the data's trees.
local kinds = {
  none: { tree: null, learns: false },
  auxiliary: { tree: 'tree', learns: true },
  soft: { tree: 'tree', learns: true },
  latent: { tree: 'latent_tree', learns: false },
  trivial: { tree: 'balanced_tree', learns: true },
  gold: { tree: 'given_tree', learns: false },
};
local asked = std.native('variable')('syntax');
local syntax = if asked == null then 'soft' else asked;
assert std.objectHas(kinds, syntax) : '--var syntax=%s: choose none, auxiliary, soft, latent, trivial or gold' % syntax;
local kind = kinds[syntax];

local treebank = std.native('variable')('treebank');
assert treebank == null || kind.learns : '--var treebank=%s: syntax=%s learns from no trees; drop one of the two' % [treebank, syntax];

local written = std.native('variable')('share');
local digits = if written == null then ['1'] else std.split(written, '.');
local is_number = std.length(digits) <= 2 && std.join('', digits) != '' && std.stripChars(std.join('', digits), '0123456789') == '';
local share = if is_number then std.parseInt(std.join('', digits)) / std.pow(10, std.length((digits + [''])[1])) else 0;
assert 0 < share && share <= 1 : '--var share=%s: give a number above 0 and at most 1, such as 0.1' % written;

local own = vars.data;
local with_trees =
  (if share < 1 && kind.learns then [own] else [])
  + (if treebank == null then [] else if std.member(['ewt', 'sample'], treebank) then [{ corpus: treebank }] else [{ dir: treebank }]);

local recipe = training.recipe(vars, paper={
  transformer: 'bert-base-cased',
  trainer: { epochs: 10, batch_size: 32, learning_rate: 3e-5, added_learning_rate: 1e-3, warmup: 0.06, weight_decay: 0.01 },
}, cpu={ epochs: 3, added_learning_rate: 3e-3 });

training.data(vars) + recipe + {
  data+: {
    fraction: share,
    more: [source { layers: ['heads', 'pos'] } for source in with_trees],
    // A few sentences with roles are repeated: among trees, until they are 40% of each epoch.
    min_share: 0.4,
    rate: if with_trees == [] then std.max(1, 0.7 / share) else 1,
  },
  dataset_reader: {
    type: 'layers',
    main: 'roles',
    // Unless syntax was asked for, data with no trees gives the model of syntax=none.
    optional: ['pos', 'senses'] + (if asked == null && treebank == null then ['tree'] else []),
  },
  model: {
    type: 'multi_head',
    lstm_width: if vars.is_cpu then 192 else 256,
    heads:
      (if kind.tree == 'tree' then [{ type: 'pos' }] else [])
      + (if kind.tree == null then [] else [{ type: kind.tree } + (if syntax == 'gold' then {} else { arc_dim: 128, label_dim: 32 })])
      + [{ type: 'roles', reads_tree: syntax != 'auxiliary' }, { type: 'senses' }],
    weights: if kind.tree == 'tree' then { pos: 0.5 } else {},
  },
  trainer+: {
    max_gradient_norm: 5,
    [if recipe.transformer == vars.small_transformer then 'learning_rate']: 1e-3,
    // With no trees to fill its epochs, a small share would otherwise get too few updates.
    [if share < 1 && with_trees == [] then 'batch_size']: 16,
  },
}
