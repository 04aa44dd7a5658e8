import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synie.data.corpora import find_splits
from synie.data.heads import check_heads
from synie.data.sentence import Sentence
from synie.data.trees import attach_trees
from synie.errors import DataError
from synie.metrics import score


def heads(parse):
    words = [word for tag, word in re.findall(r"\(([^\s()]+) ([^\s()]+)\)", parse) if tag != "-NONE-"]
    return next(attach_trees([Sentence(words, parse=parse)], "head-rules")).heads


# The heads follow the Universal Dependencies guidelines.
CASES = {
    "auxiliary and preposition": (
        "(S (NP (PRP She)) (VP (VBZ has) (VP (VBN gone) (PP (IN to) (NP (DT the) (NN mill))))) (. .))",
        [3, 3, 0, 6, 6, 3, 3],
    ),
    "copula": ("(S (NP (NN Tea)) (VP (VBZ is) (RB not) (NP (DT a) (NN meal))))", [5, 5, 5, 5, 0]),
    "existential": ("(S (NP (EX There)) (VP (VBZ is) (NP (DT a) (NN leak))))", [2, 0, 4, 2]),
    "question": ("(SQ (VBZ Is) (NP (PRP it)) (ADJP (JJ warm)) (. ?))", [3, 3, 0, 3]),
    "list": (
        "(NP (NP (NNS figs)) (, ,) (NP (NNS dates)) (CC and) (NP (JJ ripe) (NNS plums)))",
        [0, 3, 1, 6, 6, 1],
    ),
    "shared object": ("(VP (VB wash) (CC and) (VB dry) (NP (PRP it)))", [0, 3, 1, 1]),
    "fronted clause": (
        "(S (SBAR (IN If) (S (NP (PRP it)) (VP (VBZ rains)))) (, ,) (NP (PRP we)) (VP (VBP stay)))",
        [3, 3, 6, 3, 6, 0],
    ),
    "name and possessive": ("(NP (NP (NNP Dr.) (NNP Ida) (NNP Moss) (POS 's)) (NN van))", [2, 5, 2, 2, 0]),
    "compound name": ("(NP (DT the) (NNP Moss) (NNP Trust))", [3, 3, 0]),
    "small clause": ("(VP (VB keep) (S (NP (PRP it)) (ADJP (JJ dry))))", [0, 1, 1]),
    "fixed expression": ("(PP (VBG according) (PP (IN to) (NP (NNP Ida))))", [3, 1, 0]),
    "brackets": ("(NP (NP (NN salt)) (-LRB- -LRB-) (ADJP (JJ fine)) (-RRB- -RRB-))", [0, 3, 1, 3]),
    "Penn Treebank": (
        "( (S (NP-SBJ-1 (PRP It)) (VP (VBD was) (VP (VBN sold) (NP (-NONE- *-1)) (PP-DIR=2 (TO to)\n"
        "  (NP (NX (NNS traders)))) (PP (IN for) (NP (QP ($ $) (CD 3) (CD million)) (-NONE- *U*))))) (. .)))",
        [3, 3, 0, 5, 3, 7, 3, 9, 7, 3],
    ),
    "function tag": ("(VP (VBZ is) (NP-TMP (NN today)) (PP-LOC-PRD (IN in) (NP (NN port))))", [4, 4, 4, 0]),
    "OntoNotes": (
        "(TOP (S (EDITED (NP (PRP I))) (INTJ (UH uh)) (NP (PRP we)) (VP (VBP sell) "
        "(NP (NML (NN cast) (HYPH -) (NN iron)) (NNS pans))) (. /.)))",
        [4, 4, 4, 0, 7, 5, 8, 4, 4],
    ),
    "two trees": ("(S (VP (VB Stop))) (S (VP (VB Look)))", [0, 1]),
    "one word": ("(UH Hello)", [0]),
}


@pytest.mark.parametrize("name", CASES)
def test_construction(name):
    parse, expected = CASES[name]
    assert heads(parse) == expected


def test_nesting_deeper_than_the_call_stack():
    depth = 3000
    assert heads("(NP (NN box) " * depth + ")" * depth) == list(range(depth))


LEAVES = "VBZ is,VBN made,TO to,VBG according,IN of,CC and,NNP May,CD 3,HYPH -,`` \",'' \",GW a,EX there,$ $"
LABELS = "S SINV SQ SBAR SBARQ VP NP NML PP ADJP ADVP QP WHNP CONJP FRAG NEW"
PARSES = st.recursive(
    st.sampled_from([f"({leaf})" for leaf in [*LEAVES.split(","), ", ,", "POS 's", "-NONE- *"]]),
    lambda inner: st.builds(
        "({} {})".format,
        st.sampled_from(LABELS.split()),
        st.lists(inner, min_size=1, max_size=6).map(" ".join),
    ),
    max_leaves=25,
)


@settings(max_examples=200)
@given(PARSES)
def test_any_brackets_give_a_tree_with_one_root(parse):
    result = heads(parse)
    check_heads(result, len(result), parse)
    assert result.count(0) == min(1, len(result))


@pytest.mark.parametrize("parse", ["(S (NN a) (NN b))", "(S (NN a)", "(NN a))", ""])
def test_a_parse_that_does_not_fit_is_located(parse):
    with pytest.raises(DataError, match=r"^file:3: the parse"):
        list(attach_trees([Sentence(["a"], parse=parse, place="file:3")], "head-rules"))


def test_agreement_with_the_gold_trees_of_ewt(real_data):
    dev = find_splits("ewt", real_data("ud_english_ewt", "propbank_ewt"))["dev"]
    gold = [sentence for sentence in dev.read() if sentence.parse]
    assert len(gold) > 1900
    assert score("parse", gold, attach_trees(gold, "head-rules"))["uas"] > 0.94
