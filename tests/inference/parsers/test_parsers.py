import http.server
import json
import shutil
import threading

import pytest
import spacy
import torch

from synie.archives.parsers import load_parser
from synie.data import formats
from synie.data.records import from_record
from synie.errors import ArchiveError, ConfigError
from tests.building import ADA, read_jsonl
from tests.processes import python

AWKWARD = [
    ["Run"],
    ["We", "paid", "10 000", "\u200b", " ", "", "#", "_"],
    ["Stop", ".", "Look", ".", "Go", "."],
    [],
]


@pytest.fixture(params=["synie", "stanza", "spacy"])
def name(request, trained):
    if request.param == "synie":
        return str(trained("parser_biaffine"))
    return f"{request.param}:{request.getfixturevalue(f'{request.param}_folder')}"


def test_the_given_words_get_one_labelled_tree_in_any_company(name):
    parser, records = load_parser(name), [from_record({"words": words}) for words in AWKWARD]
    parsed = parser.parse(records)
    assert [record.words for record in parsed] == AWKWARD
    for record in parsed[:-1]:
        assert record.heads.count(0) == 1 and len(record.deprels) == len(record.words)
        assert parser.parse_words([tuple(record.words)]) == [(record.heads, record.deprels)]


def test_each_sentence_and_each_side_of_a_pair_gets_its_own_tree(name):
    record = from_record({"text": "It rained. We left early.", "pair": {"text": "We left early."}, "kept": 1})
    [parsed] = load_parser(name).parse([record])
    assert [head and head - 3 for head in parsed.heads[3:]] == parsed.pair.heads
    assert parsed.heads.count(0) == 2 and parsed.extra == {"kept": 1}


def test_parses_are_cached_by_content(name):
    [first] = load_parser(name).parse([from_record(ADA)])
    again, asked = load_parser(name), []
    parse_words = again.parse_words
    again.parse_words = lambda sentences: asked.extend(sentences) or parse_words(sentences)
    cached, _ = again.parse([from_record({"words": ADA["words"]}), from_record({"words": ["New"]})])
    assert (cached.heads, cached.deprels, asked) == (first.heads, first.deprels, [("New",)])


def test_another_parser_has_another_cache(trained):
    record = from_record(ADA)
    first, second = (load_parser(str(trained("parser_biaffine", f"seed={seed}"))) for seed in (1, 2))
    first.parse([record])
    assert first.name != second.name and second._cache.look_up([tuple(record.words)]) == {}


def test_a_cache_that_cannot_be_written_only_warns(trained, tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SYNIE_CACHE", str(tmp_path / "file"))
    [parsed] = load_parser(str(trained("parser_biaffine"))).parse([from_record({"words": ["Go"]})])
    assert parsed.heads == [0] and caplog.text.count("not cached") == 1


def test_parse_reports_what_the_scorer_does(cli, name, few_records, tmp_path):
    gold, output = few_records() / "test.jsonl", tmp_path / "parsed.conllu"
    outcome = cli("parse", gold, "--parser", name, "--output-format", "conllu", "--output-file", output)
    scores = json.loads(cli("score", "parse", gold, output).out)
    assert f"UAS {100 * scores['uas']:.2f}, LAS {100 * scores['las']:.2f}" in outcome.err
    assert [record.frames for record in formats.read(output)] == [
        record.frames for record in formats.read(gold)
    ]


def test_parse_reads_plain_text(cli, trained, tmp_path):
    (tmp_path / "in.txt").write_text("We left.\n")
    outcome = cli("parse", tmp_path / "in.txt", "--parser", trained("parser_biaffine"))
    [record] = read_jsonl(outcome.out)
    assert record["deprels"][record["heads"].index(0)] == "root" and "UAS" not in outcome.err


def test_a_stanza_config_trains_and_predicts_on_stanzas_trees(cli, quick, stanza_folder, tmp_path):
    name = f"stanza:{stanza_folder}"
    assert cli(*quick("ner_joint_stanza", tmp_path, f"trees.train={name}", f"trees.test={name}")).status == 0
    trees = json.loads((tmp_path / "metrics.json").read_text())["trees"]
    assert trees["train"] == trees["test"] == load_parser(name).name
    (tmp_path / "in.txt").write_text("We left.\n")
    outcome = cli("predict", tmp_path, tmp_path / "in.txt", "--parser", name)
    assert len(read_jsonl(outcome.out)[0]["heads"]) == 3 and "warning" not in outcome.err


def test_what_is_no_parser_is_explained(trained, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    for name, message in {
        "stanzza": "no file or folder",
        "spacy": "name a pipeline",
        "spacy:xx_absent": "spacy download xx_absent",
        f"spacy:{tmp_path / 'blank'}": "has no parser",
        f"stanza:{tmp_path}": "expected pos.pt",
    }.items():
        with pytest.raises(ConfigError, match=message):
            load_parser(name)
    with pytest.raises(ArchiveError, match="it is no parser"):
        load_parser(str(trained("ner_baseline")))


def test_a_failed_stanza_download_gives_one_clear_message(tmp_path):
    class Missing(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Missing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        variables = {
            "STANZA_RESOURCES_URL": url,
            "STANZA_MODEL_URL": url,
            "STANZA_RESOURCES_DIR": str(tmp_path),
        }
        (tmp_path / "in.txt").write_text("Hello.")
        command = ("-m", "synie", "parse", "--parser", "stanza", tmp_path / "in.txt")
        err = python(*command, env=variables | {"NO_PROXY": "127.0.0.1"}, status=2).err
        server.shutdown()
    assert "Traceback" not in err and "Stanza could not fetch" in err and "stanza:FOLDER" in err


def test_stanzas_other_files_may_lie_beside_its_models(stanza_folder, tmp_path):
    folder = shutil.copytree(stanza_folder, tmp_path / "moved")
    tagger = torch.load(folder / "pos.pt", weights_only=True)
    vectors, tagger["config"]["wordvec_pretrain_file"] = tagger["config"]["wordvec_pretrain_file"], None
    torch.save(tagger, folder / "pos.pt")
    with pytest.raises(
        ConfigError, match=r"pos\.pt was trained with a pretrain file.*copy it to .*pretrain\.pt"
    ):
        load_parser(f"stanza:{folder}")
    shutil.copy(vectors, folder / "pretrain.pt")
    moved, original = (load_parser(f"stanza:{one}") for one in (folder, stanza_folder))
    assert moved.parse_words([tuple(ADA["words"])]) == original.parse_words([tuple(ADA["words"])])


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_parser_runs_on_the_named_device(stanza_folder, trained, device):
    with pytest.raises(ConfigError, match="device 'abacus' cannot be used"):
        load_parser(f"stanza:{stanza_folder}", device="abacus")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no CUDA GPU")
    ours = load_parser(str(trained("parser_biaffine")), device=device).predictor.model
    theirs = (
        load_parser(f"stanza:{stanza_folder}", device=device)._pipeline.processors["depparse"].trainer.model
    )
    assert {next(model.parameters()).device.type for model in (ours, theirs)} == {device}
