"""A user's program, written from "ONNX graphs" in the manual of release 0.2.0. It imports nothing of synie.

It gives the archive's answers from the folder that the release exported, and from one exported today.
"""

from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from tests.release.pinned import FOLDER_0_2, pinned_part, pins, read_json

# Training showed these texts, so no answer is near a tie, and the rules that break ties are not needed.
PINNED = pins("archives", FOLDER_0_2)["fast_finetuned"]["int8"][:3]


def run_graph(path, **inputs):
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return dict(
        zip((output.name for output in session.get_outputs()), session.run(None, inputs), strict=True)
    )


def head_scores(folder, words):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    first, last = tokenizer.encode("").ids
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids for word in words]
    ids = np.array([[first, *(piece for word in pieces for piece in word), last]])
    owners = np.array([[-1, *(place for place, word in enumerate(pieces) for _ in word), -1]])
    states = run_graph(folder / "encoder.onnx", ids=ids, mask=np.ones_like(ids, np.int32))["pieces"]
    return run_graph(folder / "heads.onnx", pieces=states, owners=owners, mask=np.ones((1, len(words)), bool))


def best_spans(emissions, transitions, labels):
    """Tag 0 is O, and label n has B at 2n + 1 and I at 2n + 2."""
    tags = np.arange(len(transitions))
    is_inside = (tags > 0) & (tags % 2 == 0)
    allowed = ~is_inside | (tags[:, None] == tags) | (tags[:, None] == tags - 1)
    scores, paths = np.where(is_inside, -np.inf, emissions[0]), [[tag] for tag in tags]
    for row in emissions[1:]:
        steps = np.where(allowed, scores[:, None] + transitions, -np.inf)
        scores, paths = steps.max(0) + row, [[*paths[best], tag] for tag, best in enumerate(steps.argmax(0))]
    spans = []
    for word, tag in enumerate(paths[scores.argmax()]):
        if tag % 2:
            spans.append([labels[tag // 2], word, word + 1])
        elif tag:
            spans[-1][2] += 1
    return spans


@pytest.fixture(params=["released", "today"])
def folder(request, cli, tmp_path):
    if request.param == "released":
        return Path("onnx")
    outcome = cli("export", "archives/fast_finetuned.tar.gz", tmp_path, "--onnx")
    assert outcome.status == 0, outcome.err
    return tmp_path / "onnx"


def test_the_manuals_rules_give_the_archives_answers(folder):
    settings, constants = read_json(folder / "settings.json"), load_file(folder / "constants.safetensors")
    labels = {name: head["labels"] for name, head in settings["heads"].items()}
    released = read_json(Path("onnx/settings.json"))
    assert labels == {name: head["labels"] for name, head in released["heads"].items()}
    assert pinned_part(settings["calibration"], released["calibration"]) == released["calibration"]
    assert settings["max_pieces"] == released["max_pieces"]
    assert settings["heads"]["roles"]["unique_core_roles"]

    for record in PINNED:
        scores = head_scores(folder, record["words"])
        assert [labels["pos"][tag] for tag in scores["pos.tags"][0].argmax(-1)] == record["pos"]
        assert scores["lemmas.tags"].shape == (1, len(record["words"]), len(labels["lemmas"]))

        heads = scores["tree.arcs"][0].argmax(-1)
        relations = np.einsum("wlk,wk->wl", scores["tree.by_label"][0], scores["tree.as_head"][0][heads])
        assert heads.tolist() == record["heads"]
        assert [labels["tree"][label] for label in relations.argmax(-1)] == record["deprels"]

        entities = best_spans(
            scores["entities.emissions"][0], constants["entities.transitions"], labels["entities"]
        )
        assert entities == [[span["type"], span["start"], span["end"]] for span in record["entities"]]

        [predicates] = np.nonzero(scores["roles.predicates"][0] > 0)
        assert predicates.tolist() == [frame["predicate"] for frame in record["frames"]]
        emissions = run_graph(
            folder / "roles.onnx",
            **{name: scores[f"roles.{name}"] for name in ("words", "arcs", "deprels")},
            mask=np.ones((1, len(record["words"])), bool),
            rows=np.zeros_like(predicates),
            predicates=predicates,
        )["emissions"]
        for frame, rows in zip(record["frames"], emissions, strict=True):
            spans = best_spans(rows, constants["roles.transitions"], labels["roles"])
            arguments = [[span["role"], span["start"], span["end"]] for span in frame["arguments"]]
            assert [span for span in spans if span[0] != "V"] == arguments
            fits = constants["senses.senses"] @ scores["senses.queries"][0][frame["predicate"]]
            word = record["words"][frame["predicate"]].lower()
            known = [row for row, (form, _) in enumerate(labels["senses"]) if form == word]
            assert labels["senses"][max(known, key=fits.__getitem__)][1] == frame["sense"]
