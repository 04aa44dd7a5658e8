// The role labeller for everyday use: no trees, and most layers run once per sentence, not once per predicate.
//   synie train training_config/srl_fast.jsonnet [--var corpus=ewt]
(import 'base/srl.libsonnet') { model+: { embedder+: { shared_layers: 0.75 } } }
