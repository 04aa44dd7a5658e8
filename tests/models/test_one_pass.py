"""The one-pass role labeller, against enumeration and trees walked one word at a time."""

import itertools
import json

import numpy as np
import pytest
import torch

import synie
from synie.data.records import to_record
from synie.decoding.bio import best_tags, forbidden_tags
from synie.decoding.lexicon import Lexicon
from synie.inference.predictor import Predictor
from synie.modules.crf import Crf
from synie.modules.soft_tree import pair_features, soft_ancestors
from synie.modules.word_lstm import BiLstm
from synie.readers.batches import length_mask
from tests.building import ADA, approximately, build, read_jsonl
from tests.release.pinned import warnings_in

KINDS = ["none", "auxiliary", "soft", "latent", "trivial", "gold"]


def one_pass(tiny, tree, records=(ADA,)):
    reader = {"type": "layers", "main": "roles"}
    return build(tiny(), records, reader=reader, type="multi_head", heads=[tree, "roles"], lstm_width=8)


def write_corpus(folder, sample, *dropped):
    folder.mkdir()
    for split in ("train", "dev"):
        records = read_jsonl((sample / f"{split}.jsonl").read_text(encoding="utf-8"))[:20]
        lines = (
            json.dumps({key: value for key, value in one.items() if key not in dropped}) for one in records
        )
        (folder / f"{split}.jsonl").write_text("\n".join(lines))
    return folder


def test_a_single_tree_gives_the_features_that_their_names_say():
    generator = np.random.default_rng(0)
    for _ in range(20):
        order = generator.permutation(9).tolist()
        heads = {word: order[generator.integers(at)] for at, word in enumerate(order) if at}
        arcs = torch.zeros(1, 9, 9)
        arcs[0, list(heads), list(heads.values())] = 1
        over = {}
        for word in order:
            over[word] = {word} | over.get(heads.get(word), set())
        found = pair_features(arcs, soft_ancestors(arcs), torch.zeros(9, dtype=torch.long), torch.arange(9))
        for verb, word in itertools.product(range(9), repeat=2):
            head = heads.get(word)
            branches = {one for one in heads if heads[one] in over[verb] and one not in over[verb]}
            children = {one for one in heads if heads[one] == verb}
            wanted = [head == verb, heads.get(verb) == word, verb in over[word], word in over[verb]]
            wanted += [head is not None and head == heads.get(verb), heads.get(head) == verb]
            wanted += [heads.get(heads.get(verb)) == word, head in over[verb], word in branches]
            for neighbour in (word - 1, word + 1):
                wanted += [
                    bool(over[word] & over.get(neighbour, set()) & tops) for tops in (branches, children)
                ]
            assert found[verb, word].tolist() == wanted


def test_the_padded_lstm_equals_torchs_packed_one():
    torch.manual_seed(0)
    ours, stock = BiLstm(3, 8), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in ours.back.state_dict().items()}
    stock.load_state_dict(ours.onward.state_dict() | backward)
    states, mask = torch.randn(3, 5, 3), length_mask([5, 1, 3])
    packed = torch.nn.utils.rnn.pack_padded_sequence(states, [5, 1, 3], True, enforce_sorted=False)
    wanted, _ = torch.nn.utils.rnn.pad_packed_sequence(stock(packed)[0], batch_first=True)
    torch.testing.assert_close(ours(states, mask)[mask], wanted[mask])


def test_decoding_without_repeats_finds_the_best_of_all_such_paths():
    torch.manual_seed(0)
    tags, once = ["O", "B-A0", "I-A0", "B-A1", "I-A1", "B-TMP"], [1, 3]
    crf, lengths = Crf(tags), [5, 4, 1, 3] * 5
    emissions, mask = torch.randn(20, 5, 6) + torch.tensor([0, 2, 0, 2, 0, 0]), length_mask(lengths)
    chain = emissions.numpy(), crf.transitions.detach().numpy(), mask.numpy(), forbidden_tags(tags)
    found = torch.from_numpy(best_tags(*chain, once))
    assert (found.numpy() != best_tags(*chain)).any()
    for row, length in enumerate(lengths):
        paths = torch.tensor(
            [
                path
                for path in itertools.product(range(6), repeat=length)
                if all(path.count(tag) < 2 for tag in once)
                and all(
                    tag not in (2, 4) or before in (tag, tag - 1)
                    for before, tag in itertools.pairwise((0, *path))
                )
            ]
        )
        scores = emissions[row, range(length), paths].sum(1) + crf.transitions[
            paths[:, :-1], paths[:, 1:]
        ].sum(1)
        assert found[row, :length].equal(paths[scores.argmax()])


def test_the_role_head_repeats_modifiers_and_no_core_role(tiny):
    arguments = [{"role": role, "start": at, "end": at + 1} for at, role in enumerate(["ARG0", "ARGM-TMP"])]
    reader, _, model = one_pass(tiny, "tree", [ADA | {"frames": [{"predicate": 2, "arguments": arguments}]}])
    head = model.heads["roles"]
    for tag, bias in (("B-ARG0", 100), ("B-ARGM-TMP", 50)):
        head.scorer.emissions[1].bias.data[head.tags.index(tag)] = bias
    [frame] = Predictor(reader, model).predict(ADA)["frames"]
    assert sorted(span["role"] for span in frame["arguments"]) == ["ARG0"] + ["ARGM-TMP"] * 6


@pytest.mark.parametrize(
    ("word", "senses"),
    [
        ("sold", ["sell.01", "sell.02"]),
        ("sells", ["sell.01", "sell.02"]),
        ("tweeted", ["tweet.01"]),
        ("googled", ["google.01"]),
        ("bled", ["bled.01"]),
        ("fold", ["fold.01"]),
        ("🙂", ["🙂.01"]),
    ],
)
def test_unseen_words_get_a_lemma_by_analogy(word, senses):
    pairs = [("sold", "sell.01"), ("told", "tell.01"), ("sell", "sell.02"), ("fell", "fell.01")]
    for lemma in ("greet", "heat", "treat", "start", "juggle", "giggle", "tangle", "mingle"):
        pairs += [(form, f"{lemma}.01") for form in (lemma, lemma + "s", lemma.removesuffix("e") + "ed")]
    assert Lexicon(pairs).senses(word) == senses


def test_a_phrasal_sense_needs_its_particle():
    lexicon = Lexicon([("ran", "run.01"), ("ran", "run_out.05"), ("eked", "eke_out.01")])
    assert lexicon.senses_in("ran", {"out"}) == ["run.01", "run_out.05"]
    assert (lexicon.senses_in("ran", set()), lexicon.senses_in("eked", set())) == (["run.01"], ["eke.01"])


@pytest.mark.parametrize("syntax", KINDS)
def test_only_the_gold_kind_reads_the_records_tree(cli, quick, tmp_path, syntax):
    settings = ("trainer.mixed_precision=bf16",) if syntax in ("soft", "gold") else ()
    assert cli(*quick("srl_one_pass", tmp_path, *settings), f"--var=syntax={syntax}").status == 0
    predictor, chain = synie.load(tmp_path), list(range(8))
    given, other = predictor.predict([ADA, ADA | {"heads": chain}])
    assert (given["frames"] != approximately(other["frames"])) == (syntax == "gold")
    assert ("pos" in given) == (other["heads"] != chain) == (syntax in ("auxiliary", "soft"))
    (tmp_path / "raw.txt").write_text("Ada left.")
    assert ('no "heads"' in cli("predict", tmp_path, tmp_path / "raw.txt").err) == (syntax == "gold")


@pytest.mark.parametrize(("tree", "is_reached"), [("tree", False), ("latent_tree", True)])
def test_the_role_loss_trains_only_a_latent_tree(tiny, tree, is_reached):
    reader, instances, model = one_pass(tiny, tree, [ADA, {key: ADA[key] for key in ("words", "frames")}])
    model.loss(reader.collate(instances[1:])).backward()
    assert (model.heads[tree].arc_query.weight.grad is not None) == is_reached


def test_the_trivial_control_gets_the_same_updates_and_balanced_trees(cli, quick, tiny, tmp_path):
    def training(syntax):
        cli(
            *quick("srl_one_pass", tmp_path / syntax),
            f"--var=syntax={syntax}",
            "--var=share=0.25",
            "--set=trainer.batch_size=2",
        )
        figures = json.loads((tmp_path / syntax / "metrics.json").read_text())["training"]
        return figures["instances"], figures["steps"]

    assert training("soft") == training("trivial") == (6 + 24, (16 + 24) // 2)
    [instance] = one_pass(tiny, "balanced_tree")[1]
    assert instance.targets["balanced_tree"][:, 0].tolist() == [2, 3, 5, 3, 0, 7, 5, 7]


def test_the_default_follows_the_data_and_an_explicit_choice_does_not(cli, quick, sample, tmp_path):
    roles = write_corpus(tmp_path / "roles", sample, "heads", "deprels", "pos")
    trees = write_corpus(tmp_path / "trees", sample)

    def heads(*variables):
        outcome = cli(
            *quick("srl_one_pass", tmp_path / "run", data=roles),
            "--force",
            *(f"--var={one}" for one in variables),
        )
        return outcome.err if outcome.status else list(synie.load(tmp_path / "run").model.heads)

    assert heads() == heads("share=0.5") == ["roles"]
    assert heads(f"treebank={trees}") == ["pos", "tree", "roles"]
    assert 'no training record has "heads"' in heads("syntax=soft")
    assert "drop one of the two" in heads("syntax=none", "treebank=ewt")
    assert "such as 0.1" in heads("share=10%") and "choose none" in heads("syntax=hard")


def test_a_share_of_data_without_trees_is_not_reported_as_left_out(cli, quick, sample, tmp_path, caplog):
    roles = write_corpus(tmp_path / "roles", sample, "heads", "deprels", "pos")
    trees = write_corpus(tmp_path / "trees", sample)
    outcome = cli(
        *quick("srl_one_pass", tmp_path / "run", data=roles), "--var=share=0.5", f"--var=treebank={trees}"
    )
    assert outcome.status == 0
    assert [warning for warning in warnings_in(caplog) if "learnt little" not in warning] == []
    assert f"training instances from {trees}" in outcome.err


def test_a_long_sentence_is_windowed_and_changes_no_neighbour(tiny):
    frames = [
        {"predicate": at, "arguments": [{"role": "ARG0", "start": at - 2, "end": at}]} for at in (2, 300, 599)
    ]
    long = {"words": ["the", "engine"] * 300, "frames": frames}
    reader, instances, model = one_pass(tiny, "tree", [ADA, long])
    assert model.loss(reader.collate(instances)).isfinite()
    head = model.heads["roles"]
    head.scorer.emissions[1].bias.data[head.tags.index("I-ARG0")] = 30
    records = [instance.record for instance in instances]
    with torch.inference_mode():
        short, found = model.decode(reader.collate(reader.instances(records[0]) + instances[1:]))
        [alone] = model.decode(reader.collate(instances[:1]))
    assert to_record(short)["frames"] == approximately(to_record(alone)["frames"])
    spans = [frame.arguments[0] for frame in found.frames]
    assert [(span.start, span.end) for span in spans] == [(3, 256), (301, 448), (344, 599)]


def test_senses_are_scored_unless_they_were_only_copied(cli, tmp_path):
    def senses(task, *frames):
        gold = [{"predicate": at, "sense": "go.01", "arguments": []} for at in range(3)]
        for name, own in (("gold", gold), ("found", [{"arguments": []} | frame for frame in frames])):
            (tmp_path / name).write_text(json.dumps({"words": ["go"] * 3, "frames": own}))
        return json.loads(cli("score", task, tmp_path / "gold", tmp_path / "found").out)

    frames = [{"predicate": 0, "sense": "go.01"}, {"predicate": 1, "sense": "go.02"}]
    assert senses("srl", *frames)["senses"] == {"accuracy": 1 / 3, "correct": 1, "total": 3}
    assert senses("senses", *frames)["accuracy"] == 1 / 3
    assert "senses" not in senses("srl", frames[0] | {"score": 0.5})
    assert "senses" in senses("srl", frames[0] | {"score": 0.5, "lemma": "go"})
