// synie study yu_figure2 [--var corpus=glue --var data_dir=DIR]
local s = import '../base/study.libsonnet';
local yu = import '../base/yu_study.libsonnet';

s.study('Yu et al., Figure 2: with little training data') {
  x_label: '% of the training set',
  conditions: [
    yu.condition(model, corpus) {
      group: s.group([if s.vars.corpus == 'glue' then corpus, '%d%% of train' % percent]),
      set: { 'data.fraction': percent / 100 },
      series: self.name,
      x: percent,
    }
    for corpus in yu.corpora(['cola', 'rte'])
    for percent in [5, 10, 20, 50]
    for model in ['baseline', 'semantic', 'sequential']
  ],
}
