"""SentencePiece tokenizers, trained on the sample by the real library."""

import json
import shutil

import pytest
import sentencepiece
import transformers

from synie.errors import ConfigError
from synie.modules.pretrained import Pretrained

KINDS = {
    "xlm-roberta": ("XLMRobertaTokenizer", "sentencepiece.bpe.model", {}),
    "deberta-v2": (
        "DebertaV2Tokenizer",
        "spm.model",
        {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3}
        | {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"},
    ),
}


@pytest.mark.parametrize("family", KINDS)
def test_a_sentencepiece_model_loads_and_reads_special_pieces_as_text(tiny, sample, tmp_path, family):
    """Like DeBERTa-v3 on the Hub, the folder has no tokenizer.json."""
    tokenizer_class, name, options = KINDS[family]
    texts = [json.loads(line)["text"] for line in (sample / "train.jsonl").read_text("utf-8").splitlines()]
    with (tmp_path / name).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*texts, "< / > [ ] SEP PAD"]),
            model_writer=file,
            vocab_size=300,
            character_coverage=1,
            minloglevel=2,
            **options,
        )
    shutil.copy(tiny(family) / "config.json", tmp_path)
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": tokenizer_class}))
    ours, stock = (
        Pretrained.from_name(str(tmp_path)).tokenizer,
        transformers.AutoTokenizer.from_pretrained(tmp_path),
    )

    assert [ours.text(text).ids for text in [*texts, "☃"]] == stock([*texts, "☃"])["input_ids"]
    assert ours.size == len(stock)
    typed = [stock.sep_token, stock.pad_token, f"a{stock.sep_token}b"]
    pieces = {*ours.text(" ".join(typed)).ids[1:-1], *(piece for word in ours.words(typed) for piece in word)}
    assert pieces.isdisjoint(stock.all_special_ids)

    (tmp_path / name).write_bytes(b"unreadable")
    with pytest.raises(ConfigError, match="cannot load"):
        Pretrained.from_name(str(tmp_path))
