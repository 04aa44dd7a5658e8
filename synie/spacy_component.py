"""`nlp.add_pipe("synie")`: a spaCy component that puts a model's annotation on the `Doc`."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch


class FrameLabeller:
    """Fills `doc.spans`, `doc.ents`, `doc.cats`, `doc._.frames` and `doc._.relations`, as the model can.

    Tags, lemmas and the tree are set only on a `Doc` that has none.
    """

    def __init__(self, model: str, parser: str | None, device: str | None) -> None:
        # spaCy imports this module for every pipeline, whether or not it has this component.
        import synie

        self._predictor = synie.load(model, parser=parser, device=device)
        for name in ("frames", "relations"):
            Doc.set_extension(name, default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from synie.data.layers import RELATIONS

        reads_entities = RELATIONS in self._predictor.reader.layers
        for batch in minibatch(docs, batch_size):
            # spaCy makes a token of extra white space, which the model has never seen.
            positions = [[token.i for token in doc if not token.is_space] for doc in batch]
            records = [_record(*pair, reads_entities) for pair in zip(batch, positions, strict=True)]
            for doc, tokens, record in zip(batch, positions, self._predictor.pipe(records), strict=True):
                _set_words(doc, record, tokens)
                _set_spans(doc, record, tokens, sets_entities=not reads_entities)
                yield doc


@Language.factory(
    "synie",
    default_config={"model": "en", "parser": None, "device": None},
    assigns=["doc._.frames", "doc._.relations", "doc.spans", "doc.ents", "doc.cats"],
)
def make_component(
    nlp: Language, name: str, model: str, parser: str | None, device: str | None
) -> FrameLabeller:
    return FrameLabeller(model, parser, device)


def _record(doc: Doc, tokens: list[int], with_entities: bool) -> dict[str, Any]:
    from synie.data.offsets import words_within
    from synie.data.sentence_starts import sentence_starts

    text, offsets = doc.text, [(doc[at].idx, doc[at].idx + len(doc[at])) for at in tokens]
    record: dict[str, Any] = {"text": text, "words": [doc[token].text for token in tokens]}
    if doc.has_annotation("SENT_START"):
        firsts = {words_within(offsets, sentence.start_char, len(text)).start for sentence in doc.sents}
    else:
        firsts = set(sentence_starts(text, offsets))
    record["sentences"] = [*map(list, pairwise(sorted({0, *firsts, len(tokens)})))]
    if with_entities:
        spans = (
            (words_within(offsets, entity.start_char, entity.end_char), entity.label_) for entity in doc.ents
        )
        record["entities"] = [{"start": at.start, "end": at.stop, "type": label} for at, label in spans if at]
    return record


def _set_spans(doc: Doc, record: dict[str, Any], tokens: list[int], *, sets_entities: bool) -> None:
    def span(fields: dict[str, Any], label: str = "") -> Span:
        """This also makes the record's span count the `Doc`'s tokens."""
        fields["start"], fields["end"] = tokens[fields["start"]], tokens[fields["end"] - 1] + 1
        return Span(doc, fields["start"], fields["end"], label)

    if "frames" in record:
        doc._.frames, predicates, arguments = record["frames"], [], []
        for frame in record["frames"]:
            frame["predicate"] = at = tokens[frame["predicate"]]
            predicates.append(Span(doc, at, at + 1, frame.get("sense", "V")))
            arguments += [span(argument, argument["role"]) for argument in frame["arguments"]]
            for part in frame.get("predicate_spans", ()):
                span(part)
        doc.spans["predicates"], doc.spans["arguments"] = predicates, arguments
    if sets_entities and "entities" in record:
        doc.spans["entities"] = found = [span(entity, entity["type"]) for entity in record["entities"]]
        taken = {token.i for entity in doc.ents for token in entity}
        doc.ents = [
            *doc.ents,
            *(entity for entity in found if taken.isdisjoint(range(entity.start, entity.end))),
        ]
    if "relations" in record:
        doc._.relations = record["relations"]
        doc.spans["subjects"], doc.spans["objects"] = (
            [span(pair[end], pair["label"]) for pair in record["relations"]] for end in ("subject", "object")
        )
    if "label" in record:
        is_class = "score" in record
        doc.cats |= {str(record["label"]): record["score"]} if is_class else {"label": record["label"]}


def _set_words(doc: Doc, record: dict[str, Any], tokens: list[int]) -> None:
    for field, attribute, name in (("pos", "tag_", "TAG"), ("lemmas", "lemma_", "LEMMA")):
        if field in record and not doc.has_annotation(name):
            for at, value in zip(tokens, record[field], strict=True):
                setattr(doc[at], attribute, value)
    if record.get("deprels") and not doc.has_annotation("DEP"):
        # White space hangs from the word before it, as spaCy's own parser has it.
        heads, deprels = (
            [max(at - 1, 0) if at > tokens[0] else tokens[0] for at in range(len(doc))],
            ["dep"] * len(doc),
        )
        for at, head, deprel in zip(tokens, record["heads"], record["deprels"], strict=True):
            heads[at], deprels[at] = (tokens[head - 1], deprel) if head else (at, "ROOT")
        parsed = Doc(doc.vocab, [token.text for token in doc], heads=heads, deps=deprels)
        doc.from_array(["HEAD", "DEP"], parsed.to_array(["HEAD", "DEP"]))
