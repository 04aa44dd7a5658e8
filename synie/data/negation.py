"""Which frames an English text negates, and their modal verbs.

PropBank's ARGM-NEG marks only a `not` or `never` of the predicate's own, and marks `not only` too. The rules
here read the roles and the words around them. They use the tree where there is one, and need none. They do
not say whether something happened: `failed to sign` and `may sign` negate nothing.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from synie.data.sentence import Frame, Sentence, Span, sentence_bounds

_APOSTROPHES = str.maketrans("’‘`´ʼ", "'''''")
_AUXILIARY = re.compile(
    r"am|are|ai|is|was|were|be|been|being|ha(?:ve|s|d|ving)|do(?:es|ing|ne)?|did|get(?:s|ting)?|got(?:ten)?"
    r"|'?(?:s|m|re|ve|d)"
)
_MODAL = re.compile(r"will|shall|can|may|must|might|would|should|could")
_CLIPPED_MODALS = {"wo": "will", "ca": "can", "sha": "shall", "ll": "will", "d": "would"}
_CONTRACTION = re.compile(rf"(?:({_AUXILIARY.pattern}|{_MODAL.pattern}|wo|ca|sha)?n'?t|(can)not)")
_NEGATORS = {"not", "never", "no", "neither", "nor", "without"}

# What can stand between a negator and its predicate, as in `not even going to make a payment`.
_VERB_GROUP = re.compile(
    rf"{_AUXILIARY.pattern}|{_MODAL.pattern}|to|going|gon|na|gonna|able|about|an?|any|single"
    r"|ma(?:kes?|de|king)|tak(?:e[sn]?|ing)|took|giv(?:e[sn]?|ing)|gave|reach(?:e[sd]|ing)?"
    r"|longer|even|ever|yet|once|first|also|just|only|quite|so|very|\w{4,}(?<!pp)ly"
)

# These are matched against the first words of a phrase, each followed by a space.
_NOBODY = r"(?:no (?:- )?one|no-?one|nobody|none|nothing|nowhere)"
_NEGATIVE_PHRASE = re.compile(rf"(?:{_NOBODY}|no \w\S*|neither|not (?:one|a single|any)) ")
_NEGATIVE_MODIFIER = re.compile(
    r"(?:at no (?:time|point|stage)|(?:in|under) no (?:way|case|event|sense|circumstances?|conditions?)"
    r"|by no means|on no (?:account|occasion)|nowhere|never \w+|no (?:longer|more)(?! than)) "
)
_NO_NEGATION = re.compile(
    r"not (?:only|to mention|least|surprisingly|long (?:after|before|ago)|one (?:, )?but) "
    r"|not? (?:more|less|\w+er) than |no (?:sooner |matter |avail |- (?!one )|\d)"
    rf"|{_NOBODY} (?:else )?(?:but|except|save|besides|apart from|short of|(?:other|less|more) than) "
)
_SURELY = ("no doubt ", "no wonder ")
_BEFORE_NEGATIVE_PHRASE = {"by", "to", "of", "on", "from", "with", "about", "absolutely"}
_PHRASE_WORDS = 6
_CONJUNCT_WORDS = 30


def is_auxiliary(frame: Frame, record: Sentence) -> bool:
    """PropBank gives `has` in `has left` a frame of its own, with no arguments."""
    return not frame.arguments and bool(_AUXILIARY.fullmatch(_plain(record.words[frame.predicate])))


def modal_of(frame: Frame, record: Sentence) -> str | None:
    """Its modal verbs, spelled out in lower case: `won't` gives `will`."""
    words = [word for span in _arguments(frame, "M-MOD") for word in record.words[span.start : span.end]]
    if not words:  # Labellers miss rare contractions, such as `shan't`.
        before = "".join(record.words[max(frame.predicate - 2, 0) : frame.predicate])
        if _CONTRACTION.fullmatch(_plain(before)) and _MODAL.fullmatch(_spelled_out(before)):
            words = [before]
    return "; ".join(filter(None, map(_spelled_out, words))) or None


def negated_predicates(record: Sentence) -> set[int]:
    """The `predicate` of each frame that the text negates. Give it all frames, before any is left out."""
    scopes, negated = _Scopes(record), set()
    for frame in sorted(record.frames or (), key=lambda frame: frame.predicate):
        conjuncts = [frame.predicate, *scopes.earlier_conjuncts(frame)]
        if scopes.is_negated(frame):
            negated.add(frame.predicate)
        while conjuncts and conjuncts[-1] not in negated:
            conjuncts.pop()
        negated.update(conjuncts)
    for frame in record.frames or ():
        # A light verb and its noun are one event.
        event = {frame.predicate, *(span.end - 1 for span in _arguments(frame, "M-LVB", "M-PRR"))}
        if not negated.isdisjoint(event):
            negated |= event & scopes.frames.keys()
    # Whoever `never left without paying` paid.
    spans = (span for word in negated for span in scopes.frames[word].arguments or ())
    return negated - {word for span in spans for word in scopes.negated_by_without(span)}


def _plain(word: str) -> str:
    return html.unescape(word).lower().translate(_APOSTROPHES)


def _spelled_out(modal: str) -> str:
    """Empty for the `n't` that a labeller took to be part of a modal."""
    word = _plain(modal)
    if contraction := _CONTRACTION.fullmatch(word):
        word = contraction[1] or contraction[2] or ""
    return _CLIPPED_MODALS.get(word.lstrip("'"), word)


def _arguments(frame: Frame, *endings: str) -> list[Span]:
    """Corpora write the roles as ARGM-NEG or AM-NEG, and as ARG0 or A0, so they are known by their ends."""
    return [span for span in frame.arguments or () if str(span.label).endswith(endings)]


def _participants(frame: Frame) -> list[Span]:
    return [span for span in _arguments(frame, *"012345") if "-" not in str(span.label)]


class _Scopes:
    """How far a record's negators reach. Every position is the number of a word in the record."""

    def __init__(self, record: Sentence) -> None:
        self.words = ["not" if _CONTRACTION.fullmatch(word) else word for word in map(_plain, record.words)]
        self.record, self.bounds = record, sentence_bounds(record)
        self.frames = {frame.predicate: frame for frame in record.frames or ()}
        # A comma or a quotation mark follows the quotation in `Nobody came, she said`, and no subject.
        subjects = (
            (span.start, span.end)
            for frame in self.frames.values()
            for span in _participants(frame)
            if span.end <= frame.predicate and self.words[span.end].isalpha()
        )
        self.subject_ends = dict(sorted(subjects))

    def is_negated(self, frame: Frame) -> bool:
        """By words of its own."""
        leading = self._verb_group(frame)[0]
        if len(leading) > 1 and self.words[leading[0]] in ("not", "without"):
            return False  # `can't not go`, `not without trying`. Other double negatives are emphatic.
        spans = (span for span in frame.arguments or () if not self._opens_a_clause(span, frame))
        phrases = (self._phrase(span.start, span.end) for span in spans)
        return (
            any(self._negates(at, frame) for at in self._negators(frame))
            or any(map(_NEGATIVE_MODIFIER.match, phrases))
            or any(self._is_negative_phrase(span, frame) for span in _participants(frame))
        )

    def negated_by_without(self, span: Span) -> Iterator[int]:
        for at in range(span.start, span.end) if self.words[span.start] == "without" else ():
            if at in self.frames and span.start in self._negators(self.frames[at]):
                yield at

    def earlier_conjuncts(self, frame: Frame) -> Iterator[int]:
        """`write` and `call`, for `visit` in `did not call, write or visit`. They share their negation."""
        joiners = {"or", "and"}
        while self._word(joiner := self._verb_group(frame)[1]) in joiners:
            earlier = self._conjunct_before(frame, joiner)
            if earlier is None or (self._is_bare(earlier) and not self._is_bare(frame)):
                return  # `didn't know or lied`
            if self.words[joiner] == "and" and not (
                self._is_bare(earlier) and earlier.predicate == joiner - 1
            ):
                return  # `didn't like it and quit`, unlike `didn't stop and help`
            yield earlier.predicate
            frame, joiners = earlier, {","}

    def _opens_a_clause(self, span: Span, frame: Frame) -> bool:
        """As `never` does in `told Bob never to sign`, where it denies the signing alone."""
        if span.start <= frame.predicate + 1 and _AUXILIARY.fullmatch(self.words[frame.predicate]):
            return False
        has_predicate = any(at in self.frames for at in range(span.start, span.end))
        return span.start > frame.predicate and (has_predicate or self._word(span.end) == "to")

    def _negators(self, frame: Frame) -> Iterator[int]:
        predicate, heads = frame.predicate, self.record.heads
        leading, stop = self._verb_group(frame)
        yield from leading
        yield from (
            span.start for span in _arguments(frame, "M-NEG") if self._reaches(span.start, stop, frame)
        )
        if self.words[predicate] == "not":  # `isnt`, as one word
            yield predicate
        elif _AUXILIARY.fullmatch(self.words[predicate]) and self._word(predicate + 1) in ("not", "never"):
            yield predicate + 1
        for at in range(max(predicate - _PHRASE_WORDS, 0), predicate):
            if self.words[at] == "without" and heads and heads[at] == predicate + 1:
                yield at

    def _verb_group(self, frame: Frame) -> tuple[list[int], int]:
        """The negators that lead up to the predicate, the nearest first, and the word before all that."""
        starts = {span.end - 1: span.start for span in frame.arguments or ()}
        first, at, negators = self._sentence_start(frame), frame.predicate - 1, []
        while at >= first:
            if self.words[at] in _NEGATORS:
                negators.append(at)
            elif (
                at in starts
                and self._follows_negator(starts[at])
                and not self._is_relative(frame, starts[at])
            ):
                at = starts[at]
            elif not _VERB_GROUP.fullmatch(self.words[at]):
                return negators, at
            at -= 1
        return negators, -1

    def _follows_negator(self, subject: int) -> bool:
        """As `he` does in `nor did he call`, and `him` in `without him knowing`."""
        before = self._word(subject - 1)
        if _AUXILIARY.fullmatch(before) or _MODAL.fullmatch(before):
            before = self._word(subject - 2)
        return before in ("nor", "neither", "never", "without")

    def _reaches(self, negator: int, stop: int, frame: Frame) -> bool:
        """Labellers often carry ARGM-NEG too far: `did not pay but left`, `never married and died`."""
        if negator > stop or self.words[stop] not in ("and", "but"):
            return True
        verb = self._word(negator - 1)
        are_participles = bool(_AUXILIARY.fullmatch(verb)) and verb not in ("do", "does", "did")
        return self.words[stop] == "and" and (are_participles or self._is_bare(frame))

    def _negates(self, at: int, frame: Frame) -> bool:
        """False if the word at this place only looks like a negation of the frame."""
        phrase, before = self._phrase(at, at + _PHRASE_WORDS), self._word(at - 1)
        if _NO_NEGATION.match(phrase) or before == "than" or self._word(at - 2) + before == "whetheror":
            return False
        if phrase.startswith(("not just ", "not merely ", "not simply ")):
            is_order = before == "do" and not self._word(at - 2).isalpha()  # `Don't just stand there`
            return is_order or bool(_MODAL.fullmatch(_spelled_out(before)))  # `can't just leave`
        if phrase.startswith(_SURELY):
            return frame.predicate == at + 1
        if self.words[at] not in ("not", "never") or at <= frame.predicate:
            return True
        # After a full verb, `not` belongs to what follows: `hired not Ada but Ben`, `chose not to go`.
        verb = self.words[frame.predicate]
        takes_not = bool(_AUXILIARY.fullmatch(verb)) or verb in ("need", "dare")
        if at > frame.predicate + 1 and self._word(at + 1) == "to":
            return False
        return before != "or" and (takes_not or not self._word(at + 1).isalpha())

    def _is_negative_phrase(self, span: Span, frame: Frame) -> bool:
        """`nobody` negates `left` in `said nobody left`, but not `said`, nor `saw` in `nobody who saw it`."""
        start = span.start + (self.words[span.start] in _BEFORE_NEGATIVE_PHRASE)
        if self.words[max(start - 2, 0) : start + 1] == ["no", "-", "one"]:
            start -= 2
        phrase = self._phrase(start, span.end)
        if not _NEGATIVE_PHRASE.match(phrase) or _NO_NEGATION.match(phrase):
            return False
        if phrase.startswith(_SURELY) and start != frame.predicate + 1:
            return False
        if span.end <= frame.predicate and self._is_relative(frame, start):
            return False
        within = (self.frames[at] for at in range(start, span.end) if at in self.frames)
        return not any(self._has_subject_at(start, inner) for inner in within)

    def _has_subject_at(self, start: int, frame: Frame) -> bool:
        is_subject = any(span.start == start and span.end <= frame.predicate for span in _participants(frame))
        return is_subject and not self._is_relative(frame, start)

    def _is_relative(self, frame: Frame, noun: int) -> bool:
        """Whether it only describes the phrase that starts at `noun`, as `who saw it` does."""
        if self.subject_ends.get(noun, 0) > frame.predicate:
            return True
        if any(str(span.label).startswith("R-") for span in frame.arguments or ()):
            return True
        heads, deprels = self.record.heads, self.record.deprels
        if not (heads and deprels and deprels[frame.predicate].startswith(("acl", "amod"))):
            return False
        return heads[heads[frame.predicate] - 1] != 0  # `No one hurt in blast` is a clause.

    def _conjunct_before(self, frame: Frame, joiner: int) -> Frame | None:
        """The first frame that ends at the joiner, or else the one that the tree joins this one to."""
        end = joiner - (self._word(joiner - 1) == ",")
        # What ends one of its own arguments is no conjunct: `If you don't pay, leave or face court`.
        first = max(
            [self._sentence_start(frame), *(span.end for span in frame.arguments or () if span.end <= joiner)]
        )
        for at in range(max(first, end - _CONJUNCT_WORDS), end):
            if earlier := self.frames.get(at):
                ends = (span.end for span in earlier.arguments or () if span.start < joiner)
                if max([at + 1, *ends]) == end:
                    return earlier
        heads, deprels = self.record.heads, self.record.deprels
        if heads and deprels and deprels[frame.predicate] == "conj" and heads[frame.predicate] <= joiner:
            return self.frames.get(heads[frame.predicate] - 1)
        return None

    def _is_bare(self, frame: Frame) -> bool:
        """Whether the predicate is written as its lemma, as it is after `did not`."""
        return self.words[frame.predicate] in (frame.extra.get("lemma"), (frame.sense or "").split(".")[0])

    def _sentence_start(self, frame: Frame) -> int:
        return self.bounds[bisect_right(self.bounds, frame.predicate) - 1]

    def _word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def _phrase(self, start: int, end: int) -> str:
        return " ".join(self.words[start : min(end, start + _PHRASE_WORDS)]) + " "
