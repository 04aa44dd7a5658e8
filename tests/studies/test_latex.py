from dataclasses import replace

import pytest

from synie.studies.report.document import Table
from synie.studies.report.latex import latex_tables
from synie.studies.report.tables import LEGEND
from tests.latex import check_it_compiles

SCORES = Table(
    "Semantic role labelling on ewt, test F1 by condition: sentence-transformers/all-MiniLM-L6-v2",
    [
        "Condition",
        "Seeds",
        "test macro-F1",
        "Against the baseline",
        "Against Complete graph",
        "Added parameters",
    ],
    [
        [
            "Gold to train, parsed to test (control)",
            "2 (1 to do)",
            "100.0 ± 10.3",
            *["-18.2 (-27.0 to -10.5) *"] * 2,
            "10,839,368",
        ]
    ],
    LEGEND,
)
WIDE = Table(
    "Wide",
    ["Label", *(f"Late Fusion, {n}% of the heads wrong" for n in range(30))],
    [["ARGM-TMP", *["88.8"] * 30]] * 20,
)
LONG = Table(
    "Long α",
    ["Name", "Figure"],
    [["[α] *Δ größer 中 " + "w" * 90 + " =<x> & 50% $a_b$ | \\hline ~^#", "7.7"]] * 60,
)


def test_numbers_have_minus_signs_and_names_keep_their_hyphens():
    written = latex_tables([SCORES])
    assert (
        r"\ensuremath{-}18.2" in written
        and r"\label{tab:semantic-role" in written
        and "macro-F1" in written
        and "Holm" in written
    )


@pytest.mark.parametrize("size", ["10pt", "11pt"])
def test_tables_of_any_size_fit_an_article(tmp_path, size):
    many = [replace(SCORES, caption=f"Scores {number}") for number in range(60)]
    check_it_compiles(latex_tables([*many, WIDE, LONG]), tmp_path, size)


def test_a_divided_table_loses_no_cell():
    assert latex_tables([WIDE]).count("88.8") == 600 and latex_tables([LONG]).count("7.7") == 60
