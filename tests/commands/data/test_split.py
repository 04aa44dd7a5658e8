import json

import pytest

from tests.building import read_jsonl

NUMBERS = range(100)
FILES = {
    "a.jsonl": "".join(json.dumps({"text": f"w{n}", "label": "x", "doc_id": n // 5}) + "\n" for n in NUMBERS),
    "a.csv": "text,label,Document\n" + "".join(f"w{n},x,d{n // 5}\n" for n in NUMBERS),
    "a.conllu": "".join(
        "# newdoc\n" * (n % 5 == 0) + f"1\tw{n}\t_\tX\t_\t_\t0\troot\t_\t_\n\n" for n in NUMBERS
    ),
    "a.conll": "".join("-DOCSTART- O\n\n" * (n % 5 == 0) + f"w{n} B-PER\n\n" for n in NUMBERS),
}


@pytest.mark.parametrize("name", FILES)
def test_each_document_is_in_one_split(cli, tmp_path, name):
    (tmp_path / name).write_text(FILES[name])

    def split(folder, *flags):
        assert (
            cli("data", "split", tmp_path / name, "-o", tmp_path / folder, "--dev", 0.2, *flags).status == 0
        )
        splits = (
            read_jsonl((tmp_path / folder / f"{one}.jsonl").read_text()) for one in ("train", "dev", "test")
        )
        return [[int((record.get("text") or record["words"][0])[1:]) for record in own] for own in splits]

    splits = split("first")
    assert [len(own) for own in splits] == [70, 20, 10] and {n for own in splits for n in own} == set(NUMBERS)
    assert [len({n // 5 for n in own}) for own in splits] == [14, 4, 2]
    assert split("again") == splits != split("other", "--seed", 1)


def split_records(cli, path, folder):
    assert cli("data", "split", path, "-o", folder).status == 0
    return [read_jsonl(split.read_text()) for split in sorted(folder.iterdir())]


def count_in(splits, key):
    """How many values there are, counted once for each split that has them."""
    return sum(len({record[key] for record in records}) for records in splits)


def test_copies_of_a_document_are_in_one_split(cli, fixtures, tmp_path):
    [train] = split_records(cli, fixtures / "cases/defaults/dup_docs.jsonl", tmp_path / "out")
    assert len(train) == 20


@pytest.mark.parametrize(("shared", "texts"), [("Pair {pair}.", 90), ("Summary", 61)])
def test_equal_texts_are_in_one_split(cli, tmp_path, shared, texts):
    records = [
        {"document": number, "text": text}
        for number in range(60)
        for text in (shared.format(pair=number // 2), f"Text {number}.")
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    splits = split_records(cli, tmp_path / "a.jsonl", tmp_path / "out")
    assert (len(splits), count_in(splits, "text"), sum(map(len, splits))) == (3, texts, 120)
    whole = [[record for record in split if record["text"] != "Summary"] for split in splits]
    assert count_in(whole, "document") == 60


def test_one_document_cannot_be_split(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Ada left."}\n' * 9)
    assert "1 document(s), too few" in cli("data", "split", tmp_path / "a.jsonl", "-o", tmp_path / "out").err


def test_training_takes_one_file_and_a_dev_share(cli, quick, few_records, tmp_path):
    assert (
        cli(*quick("srl_one_pass", tmp_path, data=few_records() / "train.jsonl"), "--var=dev=0.25").status
        == 0
    )
    results = json.loads((tmp_path / "metrics.json").read_text())
    assert (
        results["training"]["instances"],
        len(read_jsonl((tmp_path / "predictions/dev.jsonl").read_text())),
    ) == (18, 6)
    assert "a dev split of its own" in cli(*quick("srl_one_pass", tmp_path / "other"), "--var=dev=0.25").err
