// srl_late_indomain, trained on trees with the errors that it will meet.
//   synie train training_config/srl_late_jackknife.jsonnet [--var corpus=ewt]
(import 'srl_late_indomain.jsonnet') { trees+: { train: 'jackknife' } }
