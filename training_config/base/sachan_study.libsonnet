// The two shapes of table in Sachan et al. (2021). `figures` are its test F1, as [Late, Joint].
local s = import 'study.libsonnet';
local fusions = (import 'families.libsonnet').fusions;
local fused(task, corpus, label, figures, trees={}) = [
  { name: s.group([fusions[i].name, label]), config: s.fusion(task, fusions[i].kind) }
  + s.paper(corpus, figures[i]) + trees
  for i in [0, 1]
];
local baseline(task, corpus, figure) = [s.baseline(task) + s.paper(corpus, figure)];

{
  fusions(title, task, corpus, base, figures):: s.study(title, 5) {
    // SemEval has no trees of its own, so it needs --var parser.
    local trees = if s.variable('parser') == null then {} else s.trees(s.parser, s.parser),
    conditions: baseline(task, corpus, base)
                + fused(task, corpus, null, if trees == {} then figures else [null, null], trees),
  } + s.given_predicates,

  sources(title, task, corpus, base, gold, parsed, in_domain=null):: s.study(title, 5) {
    conditions:
      baseline(task, corpus, base)
      + fused(task, corpus, 'gold trees', gold)
      + (if in_domain == null then []
         else fused(task, corpus, 'gold to train, in-domain to test', in_domain, s.trees('file', 'in-domain')))
      + fused(task, corpus, s.parser_name + ' trees', if s.parser == 'stanza' then parsed else [null, null],
              s.trees(s.parser, s.parser)),
  } + s.given_predicates,
}
