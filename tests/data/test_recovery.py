import json

import pytest

from synie.data import formats
from synie.data.recovery import on_error
from synie.errors import DataError


def tacred(last):
    spans = {"subj_start": 0, "subj_end": 0, "obj_start": 1, "obj_end": last}
    return json.dumps({"token": ["a", "b"], "relation": "r", **spans}) + "\n"


def sachan(tag):
    return json.dumps({"token": ["a"], "tags": [tag], "head": [0], "deprel": ["root"]}) + "\n"


RECORDS = {
    "jsonl": ('{"words": ["a"]}\n', '{"words": ["a"\n'),
    "tacred": (tacred(1), tacred(7)),
    "sachan": (sachan("O"), sachan("?")),
    "conllu": ("1\ta\t_\t_\t_\t_\t0\troot\t_\t_\n\n", "1\ta\t_\t_\t_\t_\t1\troot\t_\t_\n\n"),
    "up": ("1\ta\t_\t_\t_\t_\t0\troot\t_\t_\tgo.01\tV\n\n", "1\ta\t_\t_\t_\t_\t5\troot\t_\t_\tgo.01\tV\n\n"),
    "conll2012": ("d 0 0 a NN (TOP*) - - - - * -\n\n", "d 0 0 a NN (TOP* - - - - * -\n\n"),
    "props": ("go (V*)\n\n", "go (V*\n\n"),
    "bio": ("a B-PER\n\n", "a PER\n\n"),
    "ptb": ("(S (NN a))\n", "(S (NN a) b)\n"),
    "semeval": ('1\t"<e1>a</e1> <e2>b</e2>"\nOther\nComment:\n\n', '2\t"<e1>a</e1> b"\nOther\nComment:\n\n'),
}


@pytest.mark.parametrize("format", RECORDS)
def test_a_reader_goes_on_after_a_bad_record_only_when_asked(tmp_path, format):
    good, bad = RECORDS[format]
    path = tmp_path / "data"
    path.write_text(good + bad + good + bad + good)
    errors = []
    with on_error(errors.append):
        assert len(list(formats.read(path, format))) == 3
    lines = [before.count("\n") + 1 for before in (good, good + bad + good)]
    assert [str(error).partition(": ")[0] for error in errors] == [f"{path}:{line}" for line in lines]
    with pytest.raises(DataError):
        list(formats.read(path, format))


def test_a_damaged_file_does_not_end_its_folder(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"words": ["caf\xe9"]}\n')
    (tmp_path / "b.jsonl").write_text('{"words": ["a"]}\n')
    errors = []
    with on_error(errors.append):
        assert len(list(formats.read(tmp_path))) == 1
    assert len(errors) == 1
