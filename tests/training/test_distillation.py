"""A student of a model with every head for sentences."""

import json
import tarfile
from itertools import islice

import pytest
import safetensors.torch
import torch
from torch.nn import functional

import synie
from synie.commands import main
from synie.config import load_config
from synie.data import formats
from synie.data.sentence import Sentence
from synie.inference import groups
from synie.inputs.tokenizer import letter_case
from synie.modules import soft_targets
from synie.modules.rounding import packed, round_weights, unpacked
from synie.modules.soft_targets import Recorder, SoftTargets
from synie.training.teaching import Teacher
from tests.building import read_jsonl

SMALL = (
    "model.lstm_width=null",
    "model.heads.3.arc_dim=16",
    "model.heads.3.label_dim=4",
    "model.heads.4.width=16",
)
SMALL += (
    "model.embedder.adapter_rank=null",
    "model.embedder.dropout=0",
    "model.heads.7.width=16",
    "model.heads.7.symmetric=[]",
)
SCHEDULE = ("trainer.mixed_precision=no", "trainer.epochs=60", "trainer.batch_size=6")
SCHEDULE += ("trainer.learning_rate=0.01", "trainer.added_learning_rate=0.01")


@pytest.fixture(scope="module")
def teacher(trained, sample, tmp_path_factory):
    records = [*islice(formats.read(sample / "train.jsonl"), 12)]
    for record in records:
        record.lemmas = [word.lower().removesuffix("ed") for word in record.words]
        for frame in record.frames:
            frame.sense, frame.extra = f"{record.lemmas[frame.predicate]}.01", {"happened": 1}
    formats.save(records, path := tmp_path_factory.mktemp("gold") / "train.jsonl")
    return trained("english", *SMALL, *SCHEDULE, f"data={json.dumps({'dir': str(path)})}")


@pytest.fixture(scope="module")
def texts(sample):
    return [Sentence(text=record.text) for record in islice(formats.read(sample / "train.jsonl"), 12)]


@pytest.fixture(scope="module")
def student(teacher, texts, tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    formats.save(texts, folder / "text.jsonl")
    flags = ["--config=english_student", "--student", tiny(), "--student-layers=1", "--set=trainer.epochs=1"]
    flags += ["--quantize", "--set=trainer.device=cpu", "--cache", folder / "cache", "-s", folder / "run"]
    assert main(["distill", *map(str, [teacher, folder / "text.jsonl", *flags])]) == 0
    return folder / "run"


def test_the_loss_is_the_cross_entropy_with_a_mixture_of_the_answer_and_the_teachers_distribution():
    chances = torch.tensor([[0.5, 0.3, 0.2], [0.6, 0, 0.4], [0.1, 0.1, 0.8]])
    gold, places, tables = torch.tensor([0, 2, -1]), [(1, 4), (1, 7), (0, 4)], [{}, {}]
    Recorder(tables).cross_entropy("roles", chances.log(), gold, places)
    assert tables == [{}, {"roles 4": [[1, 0.3], [2, 0.2]], "roles 7": [[0, 0.6]]}]
    logits = torch.tensor([[1.0, -2, 3], [0, 5, 2], [7, 1, 1]])
    mixed = 0.7 * chances[:2] + 0.3 * functional.one_hot(gold[:2])
    found = SoftTargets(tables, 0.7).cross_entropy("roles", logits, gold, places)
    assert found == pytest.approx(functional.cross_entropy(logits[:2], mixed, reduction="sum"))


def test_a_student_that_is_its_teacher_has_nothing_to_learn(teacher, texts, tmp_path, monkeypatch):
    """So each stored probability meets the logit that it came from, in a batch of other sentences."""
    monkeypatch.setattr(soft_targets, "_LEAST", 1e-6)
    monkeypatch.setattr(soft_targets, "_DIGITS", 9)
    Teacher(str(teacher), tmp_path, "cpu").label(texts, "texts", tmp_path / "labelled.jsonl")
    predictor, records = synie.load(teacher, device="cpu"), [*formats.read(tmp_path / "labelled.jsonl")][::-2]
    model, reader = predictor.model, predictor.reader
    batch = reader.collate([row for record in records for row in reader.instances(record)])
    for name in ("pos", "tree", "role_pointers", "relation_extractor"):
        batch.targets = [{name: reader.instances(record)[0].targets[name]} for record in records]
        sizes = []
        for model.soft_share in (0, 1):
            weights = [*model.heads[name].parameters()]
            gradients = torch.autograd.grad(model.loss(batch), weights, allow_unused=True)
            sizes.append(sum(gradient.abs().sum() for gradient in gradients if gradient is not None))
        assert sizes[1] < 0.01 * sizes[0], name
    kinds = {key.split()[0] for record in records for key in record.extra["soft_targets"]}
    assert kinds >= {
        "pos",
        "lemmas",
        "arcs",
        "deprels",
        "predicates",
        "roles",
        "firsts",
        "lasts",
        "relations",
    }


def test_a_stopped_teacher_goes_on_from_its_last_group(teacher, texts, tmp_path, monkeypatch):
    def stopping():
        yield from texts[:9]
        raise KeyboardInterrupt

    monkeypatch.setattr(groups, "_GROUP_RECORDS", 4)
    first, later = (Teacher(str(teacher), tmp_path / "cache", "cpu") for _ in range(2))
    with pytest.raises(KeyboardInterrupt):
        first.label(stopping(), "texts", tmp_path / "a.jsonl")
    later.label(texts[:8], "texts", tmp_path / "a.jsonl")
    assert "_predictor" not in vars(later)
    later.label([*texts[:8], Sentence(text="Ada left. Ben came.")], "texts", tmp_path / "a.jsonl")
    found = [record["text"] for record in read_jsonl((tmp_path / "a.jsonl").read_text("utf-8"))]
    assert found == [*(record.text for record in texts[:8]), "Ada left.", "Ben came."]


def test_the_student_has_its_teachers_layers_and_labels_in_bytes(student, teacher, caplog):
    small, large = synie.load(student, quantize=False), synie.load(teacher)
    assert small.reader.layers == large.reader.layers and "no longer predicts" not in caplog.text
    for name, labels in large.reader.vocabulary.heads.items():
        assert small.reader.vocabulary.heads[name].names[: len(labels)] == labels.names
    with tarfile.open(student / "model.tar.gz") as archive:
        weights = safetensors.torch.load(archive.extractfile("weights.safetensors").read())
    assert weights["embedder.transformer.embeddings.word_embeddings.weight"].dtype == torch.int8
    predicted = read_jsonl((student / "predictions/dev.jsonl").read_text("utf-8"))
    assert [one["heads"] for one in predicted] == [small.predict(one["words"])["heads"] for one in predicted]


def test_both_runtimes_see_letter_case(student):
    assert [*map(letter_case, ["oak", "3", "Oak", "I", "OAK", "U.S.", "iOS"])] == [0, 0, 1, 1, 2, 2, 3]
    exact, fast = (synie.load(student, quantize=quantize) for quantize in (False, True))
    assert exact.model.embedder.transformer.get_input_embeddings().cases.any()
    for words in (["Ada", "left", "IBM"], ["ada", "left", "ibm"]):
        pieces = fast.reader.pieces_of(words)
        assert (pieces.ids.max() > fast.reader.tokenizer.size) == (words[0] == "Ada")
        batch = exact.reader.collate([exact.reader.instances(Sentence(words, heads=[2, 0, 2]))[0]])
        expected = exact.model.embedder(batch.pieces).detach().numpy()
        assert fast.runtime.piece_states([pieces.ids]) == pytest.approx(expected, abs=0.02)


def test_rounded_weights_are_stored_exactly():
    model = torch.nn.Sequential(torch.nn.Linear(40, 30), torch.nn.Embedding(9, 40, padding_idx=0))
    model[0].weight.data *= torch.logspace(-9, 3, 30)[:, None]
    before = model[0].weight.data.clone()
    round_weights(model, to_bytes=True)
    assert ((model[0].weight - before).abs() <= before.abs().amax(dim=1, keepdim=True) / 120).all()
    stored = packed(model.state_dict())
    assert [stored[name].element_size() for name in model.state_dict()] == [1, 2, 1]
    assert all((value == model.state_dict()[name]).all() for name, value in unpacked(stored).items())


@pytest.mark.parametrize("variables", [{}, {"mixture": "english"}])
def test_the_english_student_is_minilm_whatever_its_data(variables):
    assert load_config("english_student", variables)["transformer"].endswith("all-MiniLM-L6-v2")
