"""The conversion to DM, against sentences that are published both as EDS and as DM."""

import gzip
import json
import shutil

from synie import metrics
from synie.data import formats
from synie.data.corpora import find_splits
from synie.data.corpora.dm import Predicate, dm_arcs
from synie.data.offsets import record_offsets
from synie.data.raw_text import with_words
from synie.data.word_graphs import with_arcs, word_arcs

RELATIONS = """
item:
  i-id :integer :key
  i-input :string
  i-wf :integer

parse:
  parse-id :integer :key
  i-id :integer :key

result:
  parse-id :integer :key
  mrs :string
"""
# Our own analysis of "⌊>Ada>⌋ doesn't sing and dance."
MRS = """[ LTOP: h0 INDEX: e2 RELS: < [ proper_q<2:5> LBL: h4 ARG0: x3 RSTR: h5 BODY: h6 ]
[ named<2:5> LBL: h7 CARG: "Ada" ARG0: x3 ] [ neg<8:15> LBL: h1 ARG0: e9 ARG1: h10 ]
[ _sing_v_1<16:20> LBL: h11 ARG0: e12 ARG1: x3 ] [ _and_c<21:24> LBL: h11 ARG0: e2 ARG1: e12 ARG2: e13 ]
[ _dance_v_1<25:30> LBL: h11 ARG0: e13 ARG1: x3 ] > HCONS: < h0 qeq h1 h5 qeq h7 h10 qeq h11 > ]"""


def test_the_little_prince_converts_to_its_published_dm(real_data):
    [path] = real_data("mrp_little_prince").rglob("*.mrp")
    graphs = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    eds = {one["id"]: one for one in graphs if one["framework"] == "eds"}

    def converted(record):
        nodes = {
            node["id"]: Predicate(node["label"], (node["anchors"][0]["from"], node["anchors"][0]["to"]))
            for node in eds[record.id]["nodes"]
        }
        for edge in eds[record.id]["edges"]:
            nodes[edge["source"]].arguments[edge["label"]] = nodes[edge["target"]]
        return with_arcs(record, dm_arcs([*nodes.values()], record.text, record_offsets(record)))

    gold = list(formats.read(path))
    scores = metrics.score("graph", gold, map(converted, map(with_words, gold)))
    assert scores["correct"] + scores["missed"] == 850 and scores["f1"] > 0.99


def test_profiles_lose_their_markup_and_list_what_is_left_out(cli, tmp_path):
    items = ["1@⌊>Ada>⌋ doesn't sing and dance.¦2=⌋@1", "2@Ada sing.@0", "3@⌊×x×⌋@1", "4@Ada.@1", "5@Cut.@1"]
    analysis = " ".join(MRS.split())
    tables = {"item": items, "parse": [f"{n}@{n}" for n in range(1, 6)]}
    tables["result"] = [*(f"{n}@{analysis}" for n in (1, 2, 3)), "5@[ LTOP: h0 RELS: < ] ]"]
    profile = tmp_path / "erg/tsdb/gold/ws201"
    profile.mkdir(parents=True)
    (profile / "relations").write_text(RELATIONS)
    for name, rows in tables.items():
        (profile / f"{name}.gz").write_bytes(gzip.compress("".join(f"{row}\n" for row in rows).encode()))
    shutil.copytree(profile, profile.with_name("ws213"))
    assert cli("data", "prepare", "redwoods", "--source", tmp_path / "erg", "--out", tmp_path).status == 0

    [record] = formats.read(tmp_path / "test.jsonl")
    assert (record.id, record.text) == ("ws213-1", "Ada doesn't sing and dance.")
    assert {(record.words[one], label, record.words[other]) for one, other, label in word_arcs(record)} == {
        ("n't", "neg", "sing"),
        ("sing", "ARG1", "Ada"),
        ("dance", "ARG1", "Ada"),
        ("sing", "_and_c", "dance"),
    }
    notes = (tmp_path / "alignment.tsv").read_text(encoding="utf-8")
    assert [notes.count(why) for why in ("ungrammatical", "formula", "no analysis", "cannot read")] == [2] * 4


def test_the_real_dev_split(real_data):
    dev = list(find_splits("redwoods", real_data("redwoods"))["dev"].read())
    assert len(dev) == 568 and not any(mark in record.text for record in dev for mark in "⌊⌋¦")
    assert 1.7 < 2 * sum(len(one.graph.edges) for one in dev) / sum(len(one.graph.nodes) for one in dev) < 2.1
