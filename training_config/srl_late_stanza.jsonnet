// srl_late_gold, trained and tested on Stanza's trees. It needs the stanza package.
//   synie train training_config/srl_late_stanza.jsonnet [--var corpus=ewt]
(import 'srl_late_gold.jsonnet') { trees+: { train: 'stanza', test: 'stanza' } }
