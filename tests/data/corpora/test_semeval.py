from synie.data.corpora import find_splits


def test_a_fixed_tenth_of_train_is_held_out(tmp_path, ids):
    items = (
        f'{number}\t"The <e1>lid</e1> of the <e2>pot</e2>."\nOther\nComment:\n\n' for number in range(30)
    )
    (tmp_path / "TRAIN_FILE.TXT").write_text("".join(items))
    found = ids(find_splits("semeval", tmp_path))
    assert found["dev"] == ["0", "18", "29"]
    assert sorted(found["train"] + found["dev"], key=int) == list(map(str, range(30)))


def test_the_real_corpus(real_data):
    splits = find_splits("semeval", real_data("semeval2010_task8"))
    relations = {name: [each.relations[0] for each in split.read()] for name, split in splits.items()}
    assert {name: len(each) for name, each in relations.items()} == {"train": 7200, "dev": 800, "test": 2717}
    assert len({relation.label for relation in relations["train"]}) == 19
    assert all(each.subject.label is each.object.label is None for each in relations["test"])
