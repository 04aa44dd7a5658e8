// The ways to add structure to a baseline. Add one to a config with `+`.
local graph(type) = { dataset_reader+: { graph: { type: type } } };
local gnn = { type: 'syntax_gnn' };

{
  late: graph('dependency') { model+: { encoder: gnn } },
  joint: graph('dependency') { model+: { embedder: { type: 'joint_fusion', encoder: gnn } } },
  rgcn(type): graph(type) { model+: { encoder: { type: 'rgcn' } } },
  encoder(type): { model+: { encoder: { type: type } } },
}
