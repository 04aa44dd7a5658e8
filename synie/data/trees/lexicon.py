"""The closed classes of tags and words that the head rules know. Words are in lower case."""


def _set(items: str) -> frozenset[str]:
    return frozenset(items.split())


PUNCTUATION = _set(", . : `` '' \" -LRB- -RRB- ( ) HYPH NFP")
NOUNS = _set("NN NNS NNP NNPS NML NX PRP EX ADD FW")
VERBS = _set("VB VBD VBG VBN VBP VBZ AUX AUXG")
FINITE_VERBS = _set("VBD VBP VBZ MD")
ADJECTIVES = _set("JJ JJR JJS")
ADVERBS = _set("RB RBR RBS WRB")
CLAUSES = _set("S SINV SQ SBARQ")
CONJUNCTIONS = _set("CC CONJP")

BE = _set("be am is are was were been being 's 're 'm ’s ’re ’m s m r re ai `s")
AUXILIARIES = BE | _set("have has had having 've 'd ’ve ’d ve do does did get gets got gotten getting")

MONTHS = _set(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)

FIXED_EXPRESSIONS = frozenset(
    tuple(expression.split())
    for expression in (
        *("as well as", "as well", "rather than", "such as", "because of", "instead of", "due to"),
        *("according to", "prior to", "of course", "in order", "in case", "so that", "as if", "as to"),
        *("as for", "as of", "more than", "less than", "up to", "kind of", "sort of", "each other"),
        *("one another", "let alone", "whether or not"),
    )
)

TITLES = _set(
    "mr mrs ms miss dr prof professor president senator sen rep governor gov general gen judge justice "
    "secretary minister chairman king queen prince sheikh mullah ayatollah lord sir captain col lt sgt rev"
)

NAME_HEADS = _set(
    "states kingdom republic union nations city county island islands river lake sea ocean bay beach park "
    "valley street st avenue ave road center centre house hotel inn restaurant airport hospital church "
    "school college university institute department ministry office court council committee commission "
    "congress party army force forces group bank agency administration association authority board service "
    "services system systems company corporation times post journal news act agreement war day east "
    "inc corp co ltd llc plc"
)
NAME_MODIFIERS = _set("new north south east west northern southern eastern western national american united")
PLACES = _set("here there back out away around home up down over")
