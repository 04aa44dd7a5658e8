// What the studies share: their variables, and short ways to write a condition.
local vars = (import 'variables.libsonnet')();
local families = import 'families.libsonnet';
local variable = std.native('variable');
local given(name, default) = if variable(name) == null then default else variable(name);

{
  vars: vars,
  variable: variable,
  given: given,

  // False for a folder that release 0.2 began, whose conditions must stay as they were.
  is_revised: variable('revised') != null,
  // Sachan et al. give the predicates, and so spend no training on finding them. Add this to a study with `+`.
  given_predicates:: {
    conditions: [
      row + if $.is_revised && std.startsWith(row.config, 'srl') then { set+: { 'dataset_reader.detect_predicates': false } } else {}
      for row in super.conditions
    ],
  },

  // A study's title and seeds. --var seeds=N sets their number.
  study(title, seeds=3)::
    local count = given('seeds', std.toString(seeds));
    assert count != '' && std.stripChars(count, '0123456789') == '' : '--var seeds=%s: give their number' % count;
    { title: title, seeds: std.range(1, std.parseInt(count)) },

  // The paper's figure is shown only beside the paper's own corpus, transformer and schedule.
  applies(corpus):: vars.corpus == corpus && !vars.is_cpu && variable('transformer') == null,
  paper(corpus, figure):: { paper: if $.applies(corpus) then figure },

  // The paper's transformers, each as a group; or only the one that --var transformer or scale=cpu gives.
  transformers(names)::
    if vars.is_cpu || variable('transformer') != null then [{ name: '', vars: {} }]
    else [{ name: name, vars: { transformer: name } } for name in names],
  group(parts):: std.join(', ', [part for part in parts if part != null && part != '']),

  // The off-the-shelf parser. The sample takes an in-domain one, so that it runs with no download.
  parser: given('parser', if vars.is_sample then 'in-domain' else 'stanza'),
  parser_name: std.get({ stanza: 'Stanza', 'in-domain': 'in-domain' }, self.parser, 'parsed'),
  trees(train, test):: { set+: { 'trees.train': train, 'trees.test': test } },

  fusion(task, kind):: '%s_%s%s' % [task, kind, if task == 're' then '' else '_gold'],
  fusion_name: { [fusion.kind]: fusion.name for fusion in families.fusions },
  baseline(task):: { name: 'Baseline', role: 'baseline', config: task + '_baseline' },
}
