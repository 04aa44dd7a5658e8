// synie study yu_table1 [--var corpus=glue --var data_dir=DIR]
local s = import '../base/study.libsonnet';
local yu = import '../base/yu_study.libsonnet';

s.study('Yu et al., Table 1: semantic, syntactic and trivial graphs') {
  conditions: yu.table(yu.all_tasks, ['baseline', 'semantic', 'skeleton', 'syntax', 'sequential', 'balanced']),
}
