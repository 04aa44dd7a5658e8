"""WebAnno TSV 3, Universal Propositions 2.0, and files that only look like something else."""

import datetime
import gzip
import json

import pytest

from synie.data import formats
from synie.data.formats import Hints
from synie.errors import DataError
from synie.tables.files import save_table

WEBANNO = r"""#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue|coarseValue
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value
#T_SP=webanno.custom.Mood|
#T_RL=de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency|DependencyType|flavor|BT_x.POS
#T_RL=webanno.custom.Link|label|BT_de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity

#Text=Leeds Bank hired A_B.
1-1 0-5 Leeds NNP * *[1]|* ORG[1]|LOC _ compound basic 1-2 _ _
1-2 6-10 Bank NNP * *[1] ORG[1] _ nsubj basic 1-3 _ _
1-3 11-16 hired VBD * _ _ * root basic 1-3 _ _
1-4 17-20 A\_B NNP * * PER _ obj basic 1-3 employer\_of 1-1[1_0]
1-5 20-21 . . * _ _ _ punct basic 1-3 _ _
"""
PROPOSITIONS = """# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS
# source_sent_id = conllu http://hdl.handle.net/11234/1-4611 UD_X/x.conllu s2
# sent_id = s2
# text = _ _ _
1\t_\t_\t_
2\t_\t_\t_
3\tsleep.01\tA0:2\tA0:1-2
"""
TREEBANK = """# sent_id = s1
1 Ja ja INTJ _ _ 0 root _ _

# sent_id = s2
1 Der der DET _ _ 2 det _ _
2 Hund Hund NOUN _ _ 3 nsubj _ _
3 schläft schlafen VERB _ _ 0 root _ _
"""


def with_tabs(text):
    return "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in text.splitlines(True))


def entities(record):
    return [(" ".join(record.words[span.start : span.end]), span.label) for span in record.entities]


def test_inceptions_export_gives_a_record_for_each_sentence(fixtures):
    first, second = formats.read(fixtures / "cases/prose/inception.tsv")
    assert len(first.words + second.words) == 9
    assert (entities(first), entities(second)) == (
        [("Ada Byrne", "PER"), ("Leeds", "LOC")],
        [("Norvik", "ORG")],
    )


def test_webanno_has_stacked_spans_relations_and_trees(tmp_path, caplog):
    (path := tmp_path / "a.tsv").write_text(with_tabs(WEBANNO))
    [record] = formats.read(path)
    assert (record.text, record.heads, record.pos[2]) == ("Leeds Bank hired A_B.", [2, 3, 0, 3, 3], "VBD")
    assert sorted(entities(record)) == [("A_B", "PER"), ("Leeds", "LOC"), ("Leeds Bank", "ORG")]
    [relation] = record.relations
    assert (relation.subject.end, relation.object.start, relation.label) == (2, 3, "employer_of")
    assert "the layer Mood is not read" in caplog.text
    path.write_text(with_tabs(WEBANNO.replace("VBD * ", "")))
    with pytest.raises(DataError, match=r"a\.tsv:11: expected"):
        list(formats.read(path))


def test_universal_propositions_2_are_joined_to_their_treebank(cli, tmp_path):
    (path := tmp_path / "a.conllup").write_text(PROPOSITIONS)
    (trees := tmp_path / "a.conllu").write_text(with_tabs(TREEBANK), "utf-8")
    record = json.loads(cli("data", "convert", path, "--trees", trees).out)
    assert (record["words"], record["heads"]) == (["Der", "Hund", "schläft"], [2, 3, 0])
    arguments = [{"role": "A0", "start": 0, "end": 2}]
    assert record["frames"] == [{"predicate": 2, "sense": "sleep.01", "arguments": arguments}]
    assert next(formats.read(path)).is_skeleton
    trees.write_text(with_tabs(TREEBANK.replace("s2", "s3")), "utf-8")
    assert "the sentence 's2' is missing" in cli("data", "convert", path, "--trees", trees).err


def test_label_studios_counters_draw_no_warning(fixtures, caplog):
    [record] = formats.read(fixtures / "cases/prose/label_studio_export.json")
    assert entities(record) == [("Ada", "PER")]
    assert not [entry for entry in caplog.records if entry.levelname == "WARNING"]


def test_an_array_on_one_line_is_not_read_through_to_detect_it(fixtures):
    path, hints = fixtures / "cases/prose/one_line_array.json.gz", Hints(text_column="body")
    assert len(list(formats.read(path, hints=hints))) == 1000
    text = gzip.decompress(path.read_bytes()).decode()
    chunks = (text[start : start + 1000] for start in range(0, len(text), 1000))
    first = next(formats.detection.read_file(formats.Source("a.json", chunks, hints=hints), None))
    assert first.text.startswith("A farmer") and len(list(chunks)) > len(text) / 2000


@pytest.mark.parametrize("line", ["Ada sold {} engines", "Ada sold {} engines .", "Then I paid {} pounds"])
def test_equally_long_lines_with_a_number_are_prose(tmp_path, line):
    (path := tmp_path / "a.txt").write_text("".join(f"{line.format(count)}\n" for count in range(30)))
    assert [record.text for record in formats.read(path, fallback="prose")] == path.read_text().splitlines()


def test_times_and_durations_stay_so_in_a_workbook(tmp_path):
    from python_calamine import CalamineWorkbook

    row = [datetime.time(9, 30), datetime.timedelta(hours=26, minutes=5)]
    save_table(lambda: [row], {"at": None, "took": None}, tmp_path / "a.xlsx", "xlsx")
    assert CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()[1] == row
