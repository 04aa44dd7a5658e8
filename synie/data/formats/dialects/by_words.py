"""Dialects that come with words, and count in them."""

from synie.data.fields import Fields, as_integers, as_list, as_strings
from synie.data.formats.dialects.item import Item, Json, as_row, first_of, lacks, one_of
from synie.data.formats.tags import is_tag
from synie.errors import DataError

_WORD_KEYS = ("words", "tokens", "token", "text", "sentence")
_TAG_KEYS = ("ner_tags", "ner", "ner_labels", "bio_tags", "tags", "labels", "label")


def words_key(fields: Json) -> str | None:
    return next((key for key in _WORD_KEYS if isinstance(fields.get(key), list)), None)


def _take_words(item: Item) -> list[str]:
    item.rest["words"] = words = item.need(words_key(item.rest) or "tokens", as_strings)
    return words


def _tags_key(fields: Json, words: list[str]) -> str | None:
    """A field with a tag for each word. Under a vague name such as `labels`, they must look the part."""
    for key in _TAG_KEYS:
        if isinstance(first_of(fields.get(key)), str | int):
            looks_right = any(type(tag) is int or is_tag(str(tag)) for tag in fields[key])
            if "ner" in key or (looks_right and (len(fields[key]) == len(words) or key == "tags")):
                return key
    return None


def is_tagged(fields: Json) -> bool:
    key = words_key(fields)
    if key is None or not lacks(fields, "entities"):
        return False
    tags_key = _tags_key(fields, fields[key])
    is_own = key == "words" and isinstance(first_of(fields.get("tags")), str)
    return not is_own and (
        tags_key is not None or (key != "words" and not isinstance(fields.get("text"), str))
    )


def tagged(item: Item) -> None:
    words = _take_words(item)
    key = _tags_key(item.rest, words)
    if isinstance(first_of(item.rest.get("pos_tags")), str):
        item.rest.setdefault("pos", item.rest.pop("pos_tags"))
    if key is None:
        return
    tags = as_strings([str(tag) if type(tag) is int else tag for tag in item.need(key, as_list)], item.place)
    if len(tags) != len(words):
        raise DataError(f"{item.place}: {len(tags)} {key} for {len(words)} words; give one per word")
    spans = item.tags.spans(tags, lambda word: f"{item.place}: {key}[{word}]")
    item.rest["entities"] = [{"type": span.label, "start": span.start, "end": span.end} for span in spans]
    if isinstance(first := first_of(item.rest.get("relations")), dict) and "head" in first:
        _take_numbered_relations(item)


def is_allennlp(fields: Json) -> bool:
    verbs = fields.get("verbs")
    return (
        "words" in fields and lacks(fields, "frames") and (verbs == [] or isinstance(first_of(verbs), dict))
    )


def allennlp(item: Item) -> None:
    words = _take_words(item)
    frames: list[Json] = []
    position = -1
    for verb in item.objects("verbs"):
        tags = verb.need("tags", as_strings)
        # Its models sometimes tag no V. Verbs are listed in the order of the sentence.
        later = (word for word in range(position + 1, len(words)) if words[word] == verb.rest.get("verb"))
        marked = [word for word, tag in enumerate(tags) if tag == "B-V"]
        position = marked[0] if len(marked) == 1 else next(later, -1)
        frames.append({"predicate": None if position < 0 else position, "tags": tags})
    item.rest["frames"] = frames


def is_spert(fields: Json) -> bool:
    entities = fields.get("entities")
    if not isinstance(entities, list) or not isinstance(first_of(fields.get("tokens")), str):
        return False
    counts_words = isinstance(first_of(entities), dict) and {"type", "start"} <= entities[0].keys()
    return lacks(fields, "words") and (counts_words or lacks(fields, "text"))


def spert(item: Item) -> None:
    _take_words(item)
    if not lacks(item.rest, "relations"):
        _take_numbered_relations(item)


def _take_numbered_relations(item: Item) -> None:
    entity = one_of(item.rest["entities"], "entity")
    item.rest["relations"] = [
        {
            "subject": relation.need("head", entity),
            "object": relation.need("tail", entity),
            "label": relation.rest.get("type"),
        }
        for relation in item.objects("relations")
    ]


def is_opennre(fields: Json) -> bool:
    has_pair = all(isinstance(fields.get(key), dict | list) for key in ("h", "t"))
    return has_pair and lacks(fields, "relations")


def opennre(item: Item) -> None:
    """Positions count words if there are any, and otherwise characters."""
    edges = ("start", "end") if words_key(item.rest) else ("start_char", "end_char")
    if words_key(item.rest):
        _take_words(item)

    def span(value: object, place: str) -> Json:
        if isinstance(value, list):
            return _first_mention(item, as_row(value, place, "name", "id", "mentions")[2], place)
        fields = Fields(value, place)
        positions = fields.need("pos", lambda pos, at: as_row(pos, at, *edges))
        return dict(zip(edges, positions, strict=True)) | {"type": fields.rest.get("type")}

    pair = {"subject": item.need("h", span), "object": item.need("t", span)}
    item.rest["relations"] = [pair | {"label": item.rest.pop("relation", None)}]


def _first_mention(item: Item, mentions: object, place: str) -> Json:
    """FewRel lists the words of each place where an entity is named."""
    words = as_integers(as_row(mentions, place, "words")[0], place)
    as_row(words, place, "a word's position")
    if len(as_list(mentions, place)) > 1:
        item.warn("an entity is named more than once, and its first mention is taken")
    return {"start": words[0], "end": words[-1] + 1}


def is_spacy_training(fields: Json) -> bool:
    token = first_of(fields.get("tokens"))
    return isinstance(token, dict) and "orth" in token and lacks(fields, "words")


def spacy_training(item: Item) -> None:
    """A sentence of the JSON that spaCy 2 trained on, whose heads are relative to their words."""
    tokens = [token.rest for token in item.objects("tokens")]
    for key, field in {"orth": "words", "tag": "pos", "dep": "deprels", "ner": "ner"}.items():
        if all(key in token for token in tokens):
            item.rest[field] = [token[key] for token in tokens]
    if all("head" in token for token in tokens):
        steps = as_integers([token["head"] for token in tokens], f"{item.place}: head")
        item.rest["heads"] = [step and word + step for word, step in enumerate(steps, 1)]
    tagged(item)
