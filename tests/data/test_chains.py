import io
import json
import random

import pytest
from scorch import scores

from synie.data import formats
from synie.data.chain_columns import by_document
from synie.data.layers import CHAINS
from synie.data.records import from_record, to_record
from synie.errors import DataError
from synie.metrics import score
from synie.tables.table import input_cells
from synie.viewing.drawings import draw

STORY = {
    "id": "story",
    "words": ["Ada", "Moss", "met", "the", "old", "Ben", ".", "She", "paid", "him", "."],
    "pos": ["NNP", "NNP", "VBD", "DT", "JJ", "NNP", ".", "PRP", "VBD", "PRP", "."],
    "heads": [3, 1, 0, 6, 6, 3, 3, 9, 0, 9, 9],
    "sentences": [[0, 7], [7, 11]],
}
ADA, BEN, SHE, HIM = (0, 2), (3, 6), (7, 8), (9, 10)


def story(*chains, base=STORY):
    mentions = ([{"start": start, "end": end} for start, end in chain] for chain in chains)
    return from_record(base | {"chains": [{"mentions": spans} for spans in mentions]})


def bounds(record):
    return [[(span.start, span.end) for span in chain.mentions] for chain in CHAINS.get(record)]


def test_the_example_of_the_reference_scorers_paper():
    """Pradhan et al. (2014), section 4."""
    key, response = (
        story(*([(ord(letter) - 97, ord(letter) - 96) for letter in chain] for chain in side.split()))
        for side in ("abc defg", "ab cd fghi")
    )
    figures = score("coref", [key], [response])
    found = [
        figures[name][figure] for name in ("muc", "b_cubed", "ceaf_e") for figure in ("recall", "precision")
    ]
    assert found == pytest.approx([0.4, 0.4, 0.417, 0.5, 0.65, 0.433], abs=0.001)


@pytest.mark.parametrize("seed", range(30))
def test_the_figures_are_those_of_scorch(seed):
    chance = random.Random(seed)

    def chains():
        words = chance.sample(range(40), 30)
        cuts = [0, *sorted(chance.sample(range(2, 29, 2), chance.randint(1, 9))), 30]
        return [{(word, word + 1) for word in words[a:b]} for a, b in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007

    key, response = chains(), chains()
    figures = score("coref", *([story(*side, base={"words": ["a"] * 40})] for side in (key, response)))
    for name in ("muc", "b_cubed", "ceaf_e"):
        found = [figures["exact"][name][figure] for figure in ("recall", "precision", "f1")]
        assert found == pytest.approx(getattr(scores, name)(key, response))
    assert figures["f1"] == pytest.approx(scores.conll2012(key, response))


def test_a_head_word_is_enough_and_singletons_do_not_count():
    gold = story([ADA, SHE], [BEN, HIM], [(2, 3)])
    figures = score("coref", [gold], [story([ADA, SHE], [(5, 6), HIM], [(8, 9)])])
    assert (figures["f1"], figures["exact"]["muc"]["f1"], figures["without_heads"]) == (1, 0.5, 0)
    bare = {"words": STORY["words"]}
    figures = score("coref", [story([BEN, HIM], base=bare)], [story([(5, 6), HIM], base=bare)])
    assert (figures["muc"]["f1"], figures["without_heads"]) == (0, 1)


@pytest.mark.parametrize(
    ("chains", "name", "outcomes"),
    [
        ([[ADA, SHE], [BEN, HIM]], None, (2, 0, 0)),
        ([[ADA, SHE, HIM]], None, (1, 1, 1)),
        ([[SHE, HIM]], None, (0, 0, 2)),
        ([[ADA, BEN, HIM]], None, (0, 1, 2)),
        ([[ADA, BEN, HIM]], "Ben", (1, 0, 1)),
    ],
)
def test_a_pronoun_is_right_if_its_name_is_in_its_gold_chain(chains, name, outcomes):
    predicted = story(*chains)
    predicted.extra["chains"][0]["name"] = name
    figures = score("coref", [story([ADA, SHE], [BEN, HIM])], [predicted])["pronouns"]
    assert (figures["correct"], figures["excess"], figures["missed"]) == outcomes


@pytest.mark.parametrize("format", ["conll2012", "conllu"])
def test_chains_come_back_from_the_formats_own_columns(format, tmp_path, cli):
    chains = [[(0, 1), HIM], [ADA, (0, 6), SHE], [(1, 2), BEN]]
    formats.save([story(*chains), story([ADA, SHE], base=STORY | {"id": "other"})], tmp_path / "a", format)
    lines = (tmp_path / "a").read_text().splitlines(keepends=True)
    (tmp_path / "b").write_text("".join(line for line in lines if not line.startswith("# synie")))
    assert len([*formats.read(tmp_path / "b")]) == 4
    first, second = (
        from_record(json.loads(line))
        for line in cli("data", "convert", tmp_path / "b", "--documents").out.splitlines()
    )
    assert (first.id, first.pos, bounds(first), bounds(second)) == (
        "story",
        STORY["pos"],
        chains,
        [[ADA, SHE]],
    )
    assert json.loads(cli("score", "coref", tmp_path / "a", tmp_path / "b").out)["f1"] == 1


def test_conllu_keeps_names_and_heads_in_a_long_document_and_conll2012_says_that_it_cannot(tmp_path, caplog):
    chain = {"name": "Ada", "mentions": [{"start": 0, "end": 2, "head": 1}, {"start": 600, "end": 601}]}
    sentences = [[start, start + 3] for start in range(0, 603, 3)]
    record = from_record({"words": ["Ada", "Moss", "left"] * 201, "sentences": sentences, "chains": [chain]})
    formats.save([record], tmp_path / "a.conllu", "conllu")
    assert "\tEntity=(1.e0--2\n" in (tmp_path / "a.conllu").read_text()
    assert [*map(to_record, formats.read(tmp_path / "a.conllu"))] == [to_record(record)]
    formats.FORMATS["conll2012"].write([record], io.StringIO())
    assert "the chains' names, heads and scores: 1 record" in caplog.text


@pytest.mark.parametrize("strip", ["", "\t"])
def test_litbanks_empty_cells(tmp_path, strip):
    cells = [("Ada", "(0"), ("Moss", "0)"), ("saw", ""), ("herself", "(0)")]
    rows = ("\t".join(["tale", "0", str(at), word, *"_" * 8, cell]) for at, (word, cell) in enumerate(cells))
    (tmp_path / "a").write_text(
        "#begin document (tale); part 0\n" + "".join(row.rstrip(strip) + "\n" for row in rows)
    )
    [record] = by_document(formats.read(tmp_path / "a"))
    assert (bounds(record), record.frames, record.pos) == ([[(0, 2), (3, 4)]], None, None)


def corefud(tmp_path, *rows):
    lines = (f"{number}\tword\t_\t_\t_\t_\t_\t_\t_\tEntity={cell}\n" for number, cell in rows)
    (tmp_path / "a.conllu").write_text("# newdoc\n" + "".join(lines))
    return [*by_document(formats.read(tmp_path / "a.conllu"))]


def test_corefuds_attributes_parts_and_empty_nodes(tmp_path):
    rows = [
        (1, "(e1[1/2]-person-1)"),
        ("1.1", "(e1-person-1)(e2-place-1"),
        (2, "e2)"),
        (3, "(e1[2/2]-person-1)"),
    ]
    assert bounds(*corefud(tmp_path, *rows)) == [[(0, 3)], [(1, 2)]]


@pytest.mark.parametrize(("cell", "message"), [("e1)", "word 1 closes chain e1"), ("(e1", "never closes")])
def test_an_unmatched_bracket_is_named(tmp_path, cell, message):
    with pytest.raises(DataError, match=f"a.conllu:.*{message}"):
        corefud(tmp_path, (1, cell))


def test_a_users_own_field_named_chains_is_only_carried_along():
    record = from_record(STORY | {"chains": ["Aldi", "Lidl"]})
    assert input_cells(CHAINS.clear(record))["chains"] == ["Aldi", "Lidl"] and not draw(record).rows


def test_a_mention_in_the_wrong_chain_is_drawn_with_the_right_one():
    [row] = draw(story([ADA, SHE, HIM]), story([ADA, SHE], [BEN, HIM])).rows
    assert {(mark.start, mark.label, mark.error, mark.gold) for mark in row.spans} == {
        (0, "1: Ada Moss", None, None),
        (7, "1: Ada Moss", None, None),
        (9, "1: Ada Moss", "mislabelled", "2: the old Ben"),
        (3, "2: the old Ben", "missed", None),
    }
