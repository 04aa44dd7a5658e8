import json

import pytest

WORDS = ["Ada", "sold", "it"]


@pytest.fixture
def corpus(tmp_path):
    def write(**splits):
        for name, records in splits.items():
            lines = [record if isinstance(record, str) else json.dumps(record) for record in records]
            (tmp_path / f"{name}.jsonl").write_text("".join(f"{line}\n" for line in lines))
        return tmp_path

    return write


@pytest.fixture
def check(cli, tmp_path):
    """The exit status, each split's figures, and each problem as its kind and place."""

    def run(path):
        outcome = cli("data", "check", path, "--json")
        report = json.loads(outcome.out)
        problems = [
            (problem["kind"], problem["message"].removeprefix(f"{tmp_path}/").partition(": ")[0])
            for problem in report["problems"]
        ]
        return outcome.status, report["splits"], problems

    return run


def span(start, end, **label):
    return {"start": start, "end": end, **label}


def test_sizes_and_labels_of_clean_data(cli, corpus, check):
    frames = [{"tags": ["B-A0", "B-V", "B-A1"]}]
    folder = corpus(train=[{"words": WORDS, "frames": frames}, {"text": "Stop it", "label": 1}])
    status, splits, problems = check(folder)
    assert (status, problems) == (0, [])
    assert splits["train"] == {
        "path": str(folder / "train.jsonl"),
        "records": 2,
        "words": 5,
        "predicates": 1,
        "lengths": {"shortest": 2, "median": 2, "90%": 3, "99%": 3, "longest": 3},
        "layers": {"frames": 1, "label": 1},
        "labels": {"roles": {"A0": 1, "A1": 1}, "classes": {"1": 1}},
    }
    text = cli("data", "check", folder).out
    assert "records 2, words 5, predicates 1" in text
    assert text.endswith("0 error(s), 0 warning(s)\n")


def test_every_error_is_reported(cli, corpus, check):
    records = [
        "{not json",
        {"words": WORDS, "heads": [2, 1, 0]},
        {"words": WORDS},
        {"words": WORDS, "heads": [2, 0, 9]},
        {"words": WORDS, "parse": "(S (NN Ada))"},
        {"words": ["[WORD]"]},
    ]
    folder = corpus(train=records, dev=[], test=[{"words": "Ada"}])
    status, splits, problems = check(folder)
    assert (status, splits["train"]["records"]) == (2, 3)
    assert problems == [
        *(("unreadable", f"train.jsonl:{line}") for line in (1, 2, 4)),
        ("broken parse", "train.jsonl:5"),
        ("skeleton", "train.jsonl:6"),
        ("empty split", "dev.jsonl"),
        ("unreadable", "test.jsonl:1"),
    ]
    outcome = cli("data", "check", folder)
    assert f"error: {folder}/train.jsonl:2: the heads form a cycle" in outcome.out
    assert "7 error(s)" in outcome.err


def test_warnings_leave_the_status_at_zero(corpus, check):
    arguments = [span(0, 2, role="A0"), span(2, 3, role="A1"), span(2, 3, role="A2")]
    records = [
        {"words": WORDS, "heads": [0, 0, 2]},
        {"words": WORDS, "heads": [0, 0, 2], "sentences": [[0, 1], [1, 3]]},
        {"words": WORDS, "frames": [{"predicate": 1, "arguments": arguments}]},
        {"words": WORDS, "entities": [span(0, 1, type="PER"), span(0, 3, type="ORG")]},
        {"words": WORDS, "text": "Ada sold it twice"},
        {"words": WORDS, "relations": [{"subject": span(0, 2), "object": span(1, 3)}]},
        {"words": WORDS, "pair": {"words": []}},
    ]
    status, _, problems = check(corpus(notes=records) / "notes.jsonl")
    assert status == 0
    assert problems == [
        ("several roots", "notes.jsonl:1"),
        *[("nested argument", "notes.jsonl:3")] * 2,
        ("nested entity", "notes.jsonl:4"),
        ("words differ from text", "notes.jsonl:5"),
        ("overlapping subject and object", "notes.jsonl:6"),
        ("empty sentence or word", "notes.jsonl:7"),
    ]


def test_splits_are_compared(corpus, check):
    folder = corpus(
        train=[{"text": "Ada sold it", "label": 1}, {"text": "a", "pair": "b", "label": 0}],
        dev=[{"text": "a", "pair": "c", "label": "1"}, {"words": WORDS, "label": 2}],
        test=[{"text": "a", "pair": "c"}, {"words": ["b"], "tags": ["B-PER"]}],
    )
    assert check(folder)[2] == [
        ("label missing from train", "dev.jsonl:2"),
        ("dev overlaps train", "dev.jsonl:2"),
        ("test overlaps dev", "test.jsonl:1"),
        ("label missing from train", "test.jsonl"),
    ]


def test_regression_values_are_not_classes(corpus, check):
    train = [{"text": "a", "label": 0.5}, {"text": "b", "label": "3.5"}]
    _, splits, problems = check(corpus(train=train, dev=[{"text": "c", "label": 1.25}]))
    assert (splits["train"]["values"], problems) == ({"lowest": 0.5, "mean": 2, "highest": 3.5}, [])


@pytest.mark.parametrize(("kinds", "leaks"), [(2, True), (3, False), (40, False)])
def test_types_that_give_away_the_label(corpus, check, kinds, leaks):
    relations = [
        {"subject": span(0, 1, type=f"T{n % kinds}"), "object": span(2, 3, type="T"), "label": f"r{n % 2}"}
        for n in range(40)
    ]
    problems = check(corpus(train=[{"words": WORDS, "relations": [each]} for each in relations]))[2]
    assert problems == [("types give away the label", "train.jsonl:1")] * leaks


def test_graph_figures(corpus, check):
    links = [(1, 0, "ARG1"), (1, 2, "ARG2"), (3, 1, "loc"), (3, 2, "poss")]
    edges = [dict(zip(("source", "target", "label"), link, strict=True)) for link in links]
    record = {"text": "a", "graph": {"nodes": [{}] * 5, "edges": edges}, "pair": {"text": "b", "graph": {}}}
    figures = check(corpus(train=[record]))[1]["train"]["graphs"]
    assert (figures["graphs"], figures["empty_graphs"], figures["isolated_nodes"]) == (2, 1, 1)
    assert figures["mean_degree"] == 2
    assert (figures["skeleton_node_rate"], figures["skeleton_edge_rate"]) == (3 / 4, 2 / 4)


def test_a_missing_file(cli, tmp_path):
    outcome = cli("data", "check", tmp_path / "absent.jsonl")
    assert outcome.status == 2
    assert "absent.jsonl: no such file" in outcome.err
