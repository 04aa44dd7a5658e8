// A fast student of `en`, with all of its sentence layers. An epoch shows the taught text once, beside this gold data.
//   synie distill en text.jsonl --config english_student --var mixture=english --quantize
local asked = std.native('variable')('transformer');
local mixture = import 'english.jsonnet';
local sizes = {
  lemmas: { width: 48 },
  tree: { arc_dim: 128, label_dim: 24 },
  role_pointers: { width: 128 },
  rolesets: { width: 32 },
  relation_extractor: { width: 64 },
};
local boosted(source, factor) = source { rate: factor * std.get(source, 'rate', 1) };

mixture {
  transformer: if asked == null then (import 'base/families.libsonnet').transformers.minilm else asked,
  data: boosted(mixture.data, 2) { more: [boosted(source, 1.5) for source in std.get(mixture.data, 'more', [])] },
  dataset_reader+: { marks_case: true },
  model+: {
    embedder: { type: 'transformer', dropout: 0 },
    lstm_width: null,
    heads: [head + std.get(sizes, head.type, {}) for head in mixture.model.heads],
    soft_share: 0.7,
  },
  quantize: true,
  trainer: {
    epochs: 3,
    batch_size: 32,
    learning_rate: 2e-4,
    added_learning_rate: 1.5e-3,
    warmup: 0.03,
    weight_decay: 0.01,
    max_gradient_norm: 5,
    evaluate_every: 2000,
  },
}
