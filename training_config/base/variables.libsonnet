// The variables that --var sets, with their defaults. Each task's base calls this with its sample.
// `variable` is a quick std.extVar. Each call of that one makes Jsonnet parse its whole standard library again.
local variable = std.native('variable');

function(sample='sample')
  local given(name, default) = if variable(name) == null then default else variable(name);
  local seed = given('seed', '13');
  {
    data_dir: variable('data_dir'),
    // A folder alone is the user's own corpus, never the sample.
    local corpus = given('corpus', if self.data_dir == null then 'sample' else null),
    is_sample: corpus == 'sample' || corpus == sample,
    corpus: if self.is_sample then sample else corpus,

    // Where the task's records are. With --var dev=0.1, that share of train becomes the dev split.
    data: { corpus: $.corpus, dir: $.data_dir } + (
      local dev = variable('dev');
      assert dev == null || (std.startsWith(dev, '0.') && std.length(dev) > 2 && std.stripChars(dev[2:], '0123456789') == '') :
             '--var dev=%s: give a share above 0 and below 1, such as 0.1' % dev;
      if dev == null then {} else { dev: std.parseJson(dev) }
    ),

    scale:
      local scale = given('scale', if self.is_sample then 'cpu' else 'paper');
      if scale == 'cpu' || scale == 'paper' then scale
      else error '--var scale=%s: choose cpu or paper' % scale,
    is_cpu: self.scale == 'cpu',
    // The sample has a schedule of its own, and a paper's corpus has the paper's. Other data may be small.
    local is_at_hand = self.data_dir != null || std.member(['ewt', 'semeval', 'redwoods'], corpus),
    has_exact_epochs: self.is_sample || !is_at_hand || (corpus != null && !self.is_cpu),

    seed:
      if seed != '' && std.stripChars(seed, '0123456789') == '' then std.parseInt(seed)
      else error '--var seed=%s: give a whole number, such as 1' % seed,

    small_transformer:: 'google/bert_uncased_L-2_H-128_A-2',
    transformer(paper):: given('transformer', if self.is_cpu then self.small_transformer else paper),
  }
