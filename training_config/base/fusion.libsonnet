// The ways to add structure to a baseline. Add one to a config with `+`.
local graph(type) = { dataset_reader+: { graph: { type: type } } };
// Heads follow the transformer's, except that the small one's two are raised to four.
local small_transformer = (import 'variables.libsonnet')().small_transformer;
local gnn(transformer) = { type: 'syntax_gnn', [if transformer == small_transformer then 'num_heads']: 4 };

{
  late: graph('dependency') { local name = self.transformer, model+: { encoder: gnn(name) } },
  joint: graph('dependency') {
    local name = self.transformer,
    model+: { embedder: { type: 'joint_fusion', encoder: gnn(name) } },
  },
  rgcn(type): graph(type) { model+: { encoder: { type: 'rgcn' } } },
  encoder(type): { model+: { encoder: { type: type } } },
}
