// Every layer that synie has for English sentences, from the mixture that `synie data prepare english` writes.
// The transformer is frozen and gets adapters, so the archive is small. This takes about six hours on two cores.
//   synie train english_mixture --var data_dir=english
local vars = (import 'base/variables.libsonnet')();
local english = import 'english.jsonnet';
local source(name, rate) = { dir: '%s/%s' % [vars.data_dir, name], rate: rate };
// A lemma would keep its old case, so lemmas are left out.
local recased(name, rate, case) =
  source(name, rate) { case: case, layers: ['frames', 'senses', 'happened', 'heads', 'pos', 'entities'] };

english {
  data: if vars.data_dir == null then vars.data else source('ewt', 1) {
    more: [
      source('examples', 0.4),
      source('gum', 0.35),
      source('relations', 0.35),
      source('text', 0.12),
      source('headlines', 0.35),
      recased('ewt', 0.08, 'lower'),
      recased('ewt', 0.02, 'title'),
      recased('text', 0.02, 'lower'),
    ],
  },
  dataset_reader: { type: 'layers', main: 'role_pointers', optional: ['happened'], fold_capitals: true },
  model+: {
    embedder+: { dropout: 0.1 },
    lstm_width: 384,
    heads: [
      { type: 'pos' },
      { type: 'lemmas', english: true },
      { type: 'entities' },
      { type: 'tree', arc_dim: 256, label_dim: 48 },
      { type: 'role_pointers', width: 256 },
      { type: 'rolesets', width: 80 },
      { type: 'happened' },
      { type: 'relation_extractor', symmetric: if vars.data_dir == null then [] else ['married_to'] },
    ],
    weights: { pos: 0.5, lemmas: 0.3, role_pointers: 1.5, relation_extractor: 2 },
  },
  trainer+: { epochs: 14, batch_size: 32, added_learning_rate: 1e-3, warmup: 0.03, mixed_precision: 'int8', device: 'cpu' },
}
