// One pass finds the entities, which may nest, and the relations between them.
//   synie train entities_and_relations --var data_dir=DIR [--var scale=cpu]
// Name the relations that hold in both directions with --set 'model.heads.1.symmetric=["married_to"]'.
local vars = (import 'base/variables.libsonnet')();
local training = import 'base/training.libsonnet';
local models = (import 'base/families.libsonnet').transformers;

// The 2-layer BERT, which other configs take for scale=cpu, is too weak for this task.
local cpu_transformer = if vars.is_sample then vars.small_transformer else models.minilm;
local chosen = vars { transformer(paper):: (vars { small_transformer:: cpu_transformer }).transformer(paper) };
local schedule = { batch_size: 8, warmup: 0.1, weight_decay: 0.01, max_gradient_norm: 5 };

training.data(vars) + training.recipe(chosen, paper={
  transformer: models.roberta_base,
  trainer: schedule { epochs: 8, learning_rate: 6e-5, added_learning_rate: 1e-3 },
}, cpu=schedule { epochs: 6, added_learning_rate: 2e-3 }) + {
  dataset_reader: { type: 'layers', main: 'relation_extractor' },
  model: { type: 'multi_head', heads: [{ type: 'nested_entities' }, { type: 'relation_extractor' }] },
}
