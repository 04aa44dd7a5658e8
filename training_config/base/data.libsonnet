// Where a task's records and their trees come from.
function(vars) {
  data: { corpus: vars.corpus, dir: vars.data_dir },
  // `parser` is trained only if a source is "in-domain" or "jackknife".
  trees: { train: 'file', test: 'file', parser: import 'parser.libsonnet' },
}
