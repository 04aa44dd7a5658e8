// synie study yu_table2 [--var corpus=glue --var data_dir=DIR]
local s = import '../base/study.libsonnet';
local yu = import '../base/yu_study.libsonnet';

s.study('Yu et al., Table 2: a semantic graph against models with no graph') {
  conditions: yu.table(['cola', 'rte'], ['baseline', 'semantic', 'pooling', 'transformer']),
}
