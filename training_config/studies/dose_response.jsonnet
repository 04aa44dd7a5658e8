// synie study dose_response [--var corpus=ewt --var scale=cpu]
// The score as a share of the heads is made wrong. It takes --var task, like does_syntax_help.
local s = import '../base/study.libsonnet';
local t = import '../base/task_study.libsonnet';
local source(percent) = if percent == 0 then 'file' else 'corrupted:%.2f' % (percent / 100);
local point(series, percent, train) =
  t.with_graph('%s, %d%%' % [series, percent]) { series: series, x: percent } + s.trees(train, source(percent));

s.study('How good must a parser be?') {
  x_label: '% of heads corrupted',
  conditions:
    [t.baseline]
    + [point('Test trees corrupted', percent, 'file') for percent in [0, 5, 10, 20, 30, 50]]
    + [point('Training trees too', percent, source(percent)) for percent in [10, 20, 50]],
  notes: [
    "A wrong head here is any other word, at random. A parser's mistakes are nearer the truth, but fall on the hard "
    + 'attachments, so read this curve as a guide. Roots stay right, so UAS is a little over 100 less the share.',
  ],
}
