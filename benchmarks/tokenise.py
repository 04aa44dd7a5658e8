"""How well raw text is split, against a treebank's `# text` lines. Peers are measured if they are installed.

    python -m benchmarks.tokenise en_ewt-ud-dev.conllu

Words are matched by their characters, in each sentence. Sentences are matched likewise, in each paragraph.
Run-ons are looked for in whole documents, each on one line.
"""

import importlib.util
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import conllu

from synie.data.offsets import record_offsets
from synie.data.raw_text import with_words
from synie.data.sentence import Sentence

Splitter = Callable[[str], Iterable[str]]


class Skipped(str):
    """Characters that are in no word."""


def spans(parts: Iterable[str]) -> set[tuple[int, int]]:
    """Counted without white space, so that any two splittings of a text can be compared."""
    parts = [part for part in parts if part.strip()]
    found = pairwise(accumulate((len("".join(part.split())) for part in parts), initial=0))
    return {span for span, part in zip(found, parts, strict=True) if not isinstance(part, Skipped)}


def f1(cases: list[tuple[str, list[str]]], split: Splitter) -> float:
    pairs = [(spans(gold), spans(split(text))) for text, gold in cases]
    return (
        200
        * sum(len(gold & found) for gold, found in pairs)
        / sum(len(gold) + len(found) for gold, found in pairs)
    )


def our_sentences(text: str) -> list[str]:
    record = with_words(Sentence(text=text))
    offsets = record_offsets(record) or []
    starts = [offsets[span.start][0] for span in record.sentences or ()]
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])]


def our_words(text: str) -> list[str]:
    """What lies between the words, such as a footnote's mark, is skipped, and so counts as missed."""
    offsets = record_offsets(with_words(Sentence(text=text))) or []
    edges = [0, *(edge for word in offsets for edge in word), len(text)]
    return [
        text[start:end] if at % 2 else Skipped(text[start:end])
        for at, (start, end) in enumerate(pairwise(edges))
    ]


def longest_sentence(text: str) -> int:
    record = with_words(Sentence(text=text))
    return max((span.end - span.start for span in record.sentences or ()), default=len(record.words))


def word_splitters() -> Iterator[tuple[str, Splitter]]:
    yield "synie", our_words
    if importlib.util.find_spec("spacy"):
        import spacy

        nlp = spacy.blank("en")
        yield "spaCy", lambda text: (token.text for token in nlp(text))
    if importlib.util.find_spec("nltk"):
        from nltk.tokenize import NLTKWordTokenizer

        yield "NLTK", lambda text: (text[start:end] for start, end in NLTKWordTokenizer().span_tokenize(text))


def main() -> None:
    sentences, paragraphs, documents = [], [], []
    for tree in (tree for path in sys.argv[1:] for tree in conllu.parse(Path(path).read_text("utf-8"))):
        text = tree.metadata["text"]
        sentences.append((text, [token["form"] for token in tree if isinstance(token["id"], int)]))
        if not paragraphs or any(key.startswith(("newpar", "newdoc")) for key in tree.metadata):
            paragraphs.append([])
        if not documents or any(key.startswith("newdoc") for key in tree.metadata):
            documents.append([])
        paragraphs[-1].append(text)
        documents[-1].append(text)
    for name, split in word_splitters():
        print(f"word F1, {name}: {f1(sentences, split):.2f}")
    print(f"sentence F1, synie: {f1([(' '.join(texts), texts) for texts in paragraphs], our_sentences):.1f}")
    print(f"longest sentence, synie: {max(longest_sentence(' '.join(texts)) for texts in documents)} words")


if __name__ == "__main__":
    main()
