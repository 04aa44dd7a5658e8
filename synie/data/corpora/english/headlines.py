"""Labelled sentences rewritten as news headlines, which no treebank has enough of."""

import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator

from synie.data.sentence import Frame, Sentence, Span, replace

_LENGTHS = range(3, 15)
_ARTICLES = {"a", "an", "the"}
_BE = {"is", "are", "was", "were", "be", "been", "being"}
_LOWER_CASE = {"and", "or", "but", "of", "to", "in", "on", "at", "by", "for", "as", "from", "with", "n't"}
_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "me", "him", "her", "us", "them"}
_PRONOUNS |= {"my", "your", "our", "this", "that", "these", "those", "there", "who", "which", "what"}
_WORD = re.compile(r"[\w$%&,.'’-]+")
_CLAUSES = {"root", "ccomp", "conj", "advcl", "parataxis"}
_BARE = {"nsubj", "nsubj:pass", "obj", "iobj", "xcomp"}
_BARE |= {"mark", "case", "aux", "aux:pass", "flat", "fixed", "compound:prt"}
_SHORT = _BARE | {"compound", "amod", "nummod", "nmod:poss", "obl", "obl:agent", "nmod"}


def from_tree(record: Sentence) -> Iterator[Sentence]:
    """Each clause with a noun as its subject: whole, without most adjuncts, and as its bare heads."""
    words, tags, lemmas, deprels = record.words, record.pos or [], record.lemmas or [], record.deprels or []
    children: list[list[int]] = [[] for _ in range(len(words) + 1)]
    for word, head in enumerate(record.heads or ()):
        children[head - 1].append(word)

    def prune(word: int, allowed: set[str] | None) -> set[int]:
        has_object = any(deprels[child] in ("obj", "xcomp") for child in children[word])
        obliques = [child for child in children[word] if deprels[child][:3] == "obl" and child > word]
        kept = {word}
        for child in children[word]:
            is_needed = lemmas[child] in ("not", "no", "never") or (not has_object and child in obliques[:1])
            is_hyphen = words[child] == "-" and allowed is _SHORT
            if allowed is None or deprels[child] in allowed or is_needed or is_hyphen:
                kept |= prune(child, allowed)
        names = (span for span in record.entities or () if span.start <= word < span.end)
        return kept.union(*(range(span.start, span.end) for span in names))

    for verb, tag in enumerate(tags):
        parts = {deprels[child]: child for child in children[verb]}
        subject = parts.get("nsubj", parts.get("nsubj:pass", verb))
        if tag[:2] != "VB" or deprels[verb] not in _CLAUSES or subject >= verb or tags[subject][:2] != "NN":
            continue
        auxiliaries = [child for child in children[verb] if deprels[child][:3] == "aux"]
        helpers = {lemmas[child] for child in auxiliaries}
        if lemmas[verb] == "be" or "do" in helpers or {"?", "gon"} & set(words):
            continue
        dropped = {word for word in range(len(words)) if deprels[word] == "det" and lemmas[word] in _ARTICLES}
        dropped |= {child for child in children[verb] if deprels[child] in ("mark", "cc")}
        if helpers <= {"have", "be"}:
            dropped |= set(auxiliaries)
        is_plural = tags[subject][-1] == "S"
        is_past = tag == "VBD" or (tag == "VBN" and helpers == {"have"})
        joined = [child for child in children[verb] if deprels[child] == "conj"]
        has_partner = any(deprels[child] == "conj" for child in children[subject])
        for allowed in (None, _SHORT, _BARE):
            if (allowed and "ccomp" in parts) or (not allowed and (deprels[verb] != "root" or joined)):
                continue
            present = "VBP" if is_plural or (has_partner and not allowed) else "VBZ"
            copy = record
            if is_past:
                copy = replace(record, words=words[:], pos=tags[:])
                copy.words[verb], (copy.pos or [])[verb] = _inflect(lemmas[verb], present), present
            if headline := _headline(copy, prune(verb, allowed) - dropped, verb):
                yield headline


def from_example(record: Sentence) -> Iterator[Sentence]:
    """An example has no tree, so a verb keeps a short subject before it and its core roles after it."""
    for frame in record.frames or ():
        verb, words = frame.predicate, record.words[:]
        start = verb - (words[verb - 1] in _BE)
        core = [span for span in frame.arguments or () if re.fullmatch(r"(C-)?ARG\d", str(span.label))]
        if not core or core[0].end != start or core[0].start > 0 or start > 5:
            continue
        subject = [word.lower() for word in words[:start]]
        if not all(word.isalpha() and word not in _LOWER_CASE | {"his", "its", "their"} for word in subject):
            continue
        lemmas = [lemma.partition("_")[0] for lemma, pos in frame.extra["aliases"] if pos == "v"]
        tags = ("VBD", "VBZ") if start == verb else ("VBN", "VBG")
        lemma = next((lemma for lemma in lemmas for tag in tags if _inflect(lemma, tag) == words[verb]), None)
        if lemma is None or lemma == "be":
            continue
        if start == verb and words[verb] != _inflect(lemma, "VBZ"):
            # Only a main verb's roles reach the end. Otherwise this may be "shares traded abroad fell".
            is_main = max(span.end for span in frame.arguments or ()) >= len(words) - 1
            if core[0].label != "ARG0" and (not is_main or any(span.label == "ARG0" for span in core)):
                continue
            words[verb] = _inflect(lemma, "VBP" if _is_plural(words[start - 1]) else "VBZ")
        spans = [*core, *(frame.predicate_spans or ())]
        kept = {verb, *(word for span in spans for word in range(span.start, span.end))}
        kept = {word for word in kept if words[word].lower() not in _ARTICLES}
        if headline := _headline(replace(record, words=words, frames=[frame]), kept, verb):
            yield headline


def _inflect(lemma: str, tag: str) -> str:
    from lemminflect import getAllInflections, getAllInflectionsOOV

    forms = getAllInflections(lemma, "VERB") or getAllInflectionsOOV(lemma, "VERB")
    return str(forms.get(tag, forms.get("VBD" if tag == "VBN" else "VB", [lemma]))[0])


def _is_plural(noun: str) -> bool:
    from lemminflect import getAllLemmas

    word = noun.lower()
    return (
        word in ("people", "police", "some", "many")
        or getAllLemmas(word, "NOUN").get("NOUN", [word])[0] != word
    )


def _headline(record: Sentence, chosen: set[int], verb: int) -> Sentence | None:
    """The chosen words with their share of every layer, if they make a headline and a tree."""
    kept = sorted(chosen)
    while kept and record.words[kept[-1]] in (".", "!", ",", ";"):
        kept.pop()
    words = [record.words[word] for word in kept]
    if len(words) not in _LENGTHS or not all(
        _WORD.fullmatch(word) and word.lower() not in _PRONOUNS for word in words
    ):
        return None
    if not words[0][0].isalnum() or "-" in (words[-1], record.words[kept[kept.index(verb) - 1]]):
        return None

    def move(spans: list[Span] | None) -> list[Span]:
        moved = (
            Span(bisect_left(kept, span.start), bisect_left(kept, span.end), span.label)
            for span in spans or ()
        )
        return [span for span in moved if span.start < span.end]

    headline = Sentence(_capitalize(words), f"{record.id}#headline-{verb}-{len(words)}")
    if record.heads and record.pos and record.deprels:
        if any(record.heads[word] - 1 not in kept for word in kept if word != verb):
            return None
        headline.heads = [0 if word == verb else kept.index(record.heads[word] - 1) + 1 for word in kept]
        headline.deprels = ["root" if word == verb else record.deprels[word] for word in kept]
        headline.pos = [record.pos[word] for word in kept]
    headline.entities = record.entities and move(record.entities)
    # What a subordinate clause says is not asserted as it is in a headline.
    is_main = not record.heads or not record.heads[verb]
    headline.frames = record.frames and []
    for frame in record.frames or ():
        if frame.predicate in kept and headline.frames is not None:
            parts, arguments = move(frame.predicate_spans), move(frame.arguments)
            roles = {str(span.label) for span in arguments}
            if any(role[:2] in ("C-", "R-") and role[2:] not in roles for role in roles):
                return None
            extra = {key: value for key, value in frame.extra.items() if is_main or key != "happened"}
            headline.frames.append(
                Frame(kept.index(frame.predicate), arguments, frame.sense, parts or None, extra)
            )
    judged = {
        layer: labels for layer, labels in record.extra.get("judged", {}).items() if layer != "relations"
    }
    headline.extra = {"genre": "headline"} | ({"judged": judged} if judged else {})
    return headline


def _capitalize(words: list[str]) -> list[str]:
    """Two thirds are in title case, and the others in sentence case."""
    is_title = zlib.crc32(" ".join(words).encode()) % 3
    return [
        word[0].upper() + word[1:] if not index or (is_title and word not in _LOWER_CASE) else word
        for index, word in enumerate(words)
    ]
