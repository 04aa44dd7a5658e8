// srl_joint_gold, tested on the trees of a parser that is trained on the same data, and bundled.
//   synie train training_config/srl_joint_indomain.jsonnet [--var corpus=ewt]
(import 'srl_joint_gold.jsonnet') { trees+: { test: 'in-domain' } }
