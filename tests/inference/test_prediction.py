import copy
import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import synie
from synie.data.records import from_record
from synie.errors import DataError
from tests.building import ADA, approximately, read_jsonl

AWKWARD = read_jsonl(
    (Path(__file__).parents[2] / "fixtures/cases/awkward_srl.jsonl").read_text(encoding="utf-8")
)
CAUSES = {
    "cycle": "cycle",
    "own-head": "its own head",
    "head-out-of-range": "head 9",
    "zero-based-heads": "heads count from 1",
    "too-few-heads": "2 heads for 3 words",
    "predicate-out-of-range": "predicate 5",
}


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize(("config", "family"), [("srl_late_gold", "bert"), ("srl_joint_gold", "roberta")])
@pytest.mark.parametrize("case", AWKWARD, ids=lambda case: case["record"]["id"])
def test_awkward_records_behave_as_marked(cli, trained, tmp_path, case, config, family):
    record = case["record"]
    outcome = cli("predict", trained(config, family=family), write(tmp_path / "in.jsonl", ADA, record))
    first, *rest = read_jsonl(outcome.out)
    assert first["words"] == ADA["words"]
    if case["expect"] == "error":
        assert (outcome.status, rest) == (2, [])
        assert "in.jsonl:2" in outcome.err and CAUSES[record["id"]] in outcome.err
        return
    [output] = rest
    from_record(output)
    assert [frame["predicate"] for frame in output["frames"]] == [
        frame["predicate"] for frame in record["frames"]
    ]
    assert all(output[key] == value for key, value in record.items() if key not in ("frames", "heads"))
    for frame in output["frames"]:
        assert 0 <= frame["score"] <= 1
        for span in frame["arguments"]:
            assert not span["start"] <= frame["predicate"] < span["end"]
            if "text" in record:
                assert span["text"] == record["text"][span["start_char"] : span["end_char"]]


@pytest.mark.parametrize(
    ("config", "blank"),
    [
        ("srl_late_gold", {"frames": [{"predicate": 2}]}),
        ("ner_late_gold", {"entities": None}),
        ("re_late", {"relations": [ADA["relations"][0] | {"label": None}]}),
    ],
)
def test_gold_labels_are_replaced_and_never_read(trained, config, blank):
    predictor, record = synie.load(trained(config)), copy.deepcopy(ADA)
    assert predictor.predict(record) == predictor.predict(ADA | blank)
    assert record == ADA


def test_spans_carry_exact_characters_and_unknown_fields_stay(trained):
    relation = {"subject": {"start": 1, "end": 3, "kb": 7}, "object": {"start": 0, "end": 1}, "note": "x"}
    record = {
        "text": " 🙂  Zoe\u0308  Ann\tleft",
        "relations": [relation],
        "words": ["🙂", "Zoe\u0308", "Ann", "left"],
    }
    [found] = synie.load(trained("re_baseline")).predict(record)["relations"]
    assert found["subject"] == relation["subject"] | {
        "text": "Zoe\u0308  Ann",
        "start_char": 4,
        "end_char": 13,
    }
    assert found["note"] == "x" and 0 < found["score"] <= 1


def test_words_that_do_not_spell_the_text_get_a_warning_and_no_offsets(trained, caplog):
    [found] = synie.load(trained("re_baseline")).predict(ADA | {"text": "Something else."})["relations"]
    assert found["subject"] == {"start": 0, "end": 1, "text": "Ada"} and "do not spell" in caplog.text


def test_an_entity_past_the_length_limit_still_counts(trained):
    relations = [{"subject": {"start": 0, "end": 1}, "object": {"start": 300, "end": 301}}]
    records = [{"words": ["very"] * 300 + [last], "relations": relations} for last in ("the", "to")]
    first, second = synie.load(trained("re_baseline")).predict(records)
    assert first["relations"][0]["score"] != second["relations"][0]["score"]


def test_a_relation_model_pairs_up_entities(trained):
    predictor = synie.load(trained("re_baseline"))
    found = predictor.predict(ADA | {"relations": None})["relations"]
    assert [(pair["subject"]["text"], pair["object"]["text"]) for pair in found] == [
        ("Ada", "Brunel"),
        ("Brunel", "Ada"),
    ]
    with pytest.raises(DataError, match="NER model first"):
        predictor.predict(["Ada", "left"])


def test_python_takes_text_words_or_records(trained):
    predictor = synie.load(trained("ner_baseline") / "model.tar.gz")
    assert predictor.predict("Ada didn't go.")["words"] == ["Ada", "did", "n't", "go", "."]
    assert predictor.predict(["Ada", "left"]) == predictor.predict(iter([{"words": ["Ada", "left"]}]))[0]
    assert predictor.predict([]) == [] and predictor.predict({"words": []})["entities"] == []
    with pytest.raises(DataError, match=r"record 2: words\[0\]"):
        predictor.predict([ADA, {"words": [1]}])


def test_a_tree_model_never_invents_a_tree(trained):
    with pytest.raises(DataError, match='no "heads"'):
        synie.load(trained("srl_late_gold")).predict({"words": ["Go"], "frames": [{"predicate": 0}]})


def test_predictions_score_as_evaluate_says_and_train_again(cli, quick, trained, sample, tmp_path):
    run, gold = trained("srl_late_gold"), sample / "test.jsonl"
    assert cli("predict", run, gold, "--output-file", tmp_path / "train.jsonl", "--batch-size", 3).out == ""
    written = read_jsonl((tmp_path / "train.jsonl").read_text(encoding="utf-8"))
    assert read_jsonl(cli("predict", run, gold).out) == approximately(written)
    scored = json.loads(cli("score", "srl", gold, tmp_path / "train.jsonl").out)
    assert scored.items() <= json.loads(cli("evaluate", run, gold).out).items()
    assert cli(*quick("srl_late_gold", tmp_path / "run", data=tmp_path)).status == 0


def test_a_failed_job_leaves_the_previous_output_and_never_its_input(cli, trained, tmp_path):
    source, output = (
        write(tmp_path / "in.jsonl", ADA, {"words": 3}),
        write(tmp_path / "out.jsonl", {"old": 1}),
    )
    assert cli("predict", trained("ner_baseline"), source, "--output-file", output).status == 2
    assert read_jsonl(output.read_text()) == [{"old": 1}]
    assert "also the input" in cli("predict", trained("ner_baseline"), source, "--output-file", source).err


def test_a_pipe_gets_each_answer_before_it_sends_the_next_line(trained):
    command = [sys.executable, "-m", "synie", "predict", str(trained("srl_late_gold"))]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={"LC_ALL": "C"}
    ) as process:
        for name in ("Zoë", "🙂"):
            process.stdin.write(json.dumps(ADA | {"id": name}, ensure_ascii=False).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline().decode())["id"] == name
        process.stdin.close()
        assert process.wait() == 0


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="this torch has no MKL")
def test_the_command_turns_off_onednns_kernel_cache_while_it_predicts(cli, trained, few_records):
    run, seen = trained("ner_baseline"), []
    with torch.nn.modules.module.register_module_forward_hook(
        lambda *_: seen.append(torch.backends.mkldnn.enabled)
    ):
        cli("predict", run, few_records() / "dev.jsonl", "--device", "cpu")
    assert seen[-1] is False and torch.backends.mkldnn.enabled


def test_many_records_keep_their_order_and_numbers(trained):
    predictor, records = synie.load(trained("srl_baseline")), [ADA | {"id": number} for number in range(5)]
    assert [record["id"] for record in predictor.predict(iter(records))] == [0, 1, 2, 3, 4]
    with pytest.raises(DataError, match="record 6"):
        predictor.predict([*records, {}])


def test_the_library_leaves_the_process_as_it_is_even_while_it_works(trained):
    def state():
        settings = (torch.backends.mkldnn.enabled, torch.get_num_threads(), torch.get_default_dtype())
        return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count() > 0, settings, dict(os.environ)

    run, during = trained("srl_fast"), []
    gc.unfreeze()  # So that a freeze would show.
    before, random_numbers = state(), torch.get_rng_state()
    with torch.nn.modules.module.register_module_forward_hook(lambda *_: during.append(state())):
        synie.load(run).predict([ADA] * 3)
    assert during and all(seen == before for seen in [*during, state()])
    assert torch.get_rng_state().equal(random_numbers)
