"""The open part of the Redwoods treebank (Flickinger et al. 2017), converted to DM graphs."""

import re
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from synie.data.corpora.dm import Predicate, dm_arcs
from synie.data.corpora.download import Repository
from synie.data.corpora.search import pick_only
from synie.data.corpora.split import Note, Split
from synie.data.paths import plain_name, walk
from synie.data.sentence import Sentence
from synie.data.tokens import split_words
from synie.data.word_graphs import with_arcs
from synie.errors import ConfigError, DataError

_REPOSITORY = Repository("redwoods", "delph-in/erg", "af1a9d13767d7730576c899c74804682879936f6")
_PROFILES = (
    *("cb", "ccs", "control", "csli", "esd", "fracas", "mrs", "rtc000", "rtc001", "sh-spec", "trec"),
    *(f"ws{number}" for number in range(201, 215)),
)
_HELD_OUT = {"ws212": "dev", "ws213": "test"}
_TABLES = ("relations", "item.gz", "parse.gz", "result.gz")

# Wikipedia's markup is written ⌊>like this>⌋. After a ¦ come a heading's level or a template's arguments.
_MARKUP = re.compile(r"¦\d=⌋|¦.*?λ⌋|⌊.|.⌋")
_FORMULA_OR_CODE = re.compile("⌊[×◊]")


def download(folder: Path) -> None:
    _delphin()
    for profile in _PROFILES:
        for table in _TABLES:
            _REPOSITORY.fetch(f"tsdb/gold/{profile}/{table}", folder)


def find(folder: Path) -> dict[str, Split]:
    found = [path.parent for path in walk(folder) if plain_name(path) == "result"]
    profiles: dict[str, list[Path]] = {}
    for name in _PROFILES:
        if profile := pick_only([path for path in found if path.name == name], f"the profile {name}"):
            profiles.setdefault(_HELD_OUT.get(name, "train"), []).append(profile)
    return {name: _split(paths) for name, paths in profiles.items()} if "train" in profiles else {}


def _split(profiles: Sequence[Path]) -> Split:
    notes: list[Note] = []
    return Split(profiles[0], partial(_read, profiles, notes), notes)


def _read(profiles: Sequence[Path], notes: list[Note]) -> Iterator[Sentence]:
    notes.clear()
    delphin = _delphin()
    for profile in profiles:
        for number, raw, is_grammatical, analysis in _items(profile):
            name, problem = f"{profile.name}-{number}", None
            if analysis is None:
                problem = "left out: it has no analysis"
            elif not is_grammatical:
                problem = "left out: it is ungrammatical"
            elif _FORMULA_OR_CODE.search(raw):
                problem = "left out: it has a formula or code"
            else:
                try:
                    with warnings.catch_warnings(action="ignore", category=delphin.eds.EDSWarning):
                        nodes = delphin.eds.from_mrs(delphin.codecs.simplemrs.decode(analysis)).nodes
                except delphin.exceptions.PyDelphinException:
                    problem = "left out: PyDelphin cannot read its analysis"
            if problem:
                notes.append(Note(name, problem, " ".join(raw.split())))
            else:
                yield _record(raw, nodes, name, f"{profile}:{number}")


def _items(profile: Path) -> list[tuple[int, str, bool, str | None]]:
    delphin = _delphin()
    try:
        tables = delphin.tsdb.Database(profile)
        items = dict(tables.select_from("parse", ("parse-id", "i-id"), cast=True))
        results = tables.select_from("result", ("parse-id", "mrs"), cast=True)
        analyses = {items[parse]: analysis for parse, analysis in results}
        rows = tables.select_from("item", ("i-id", "i-input", "i-wf"), cast=True)
        return [(number, raw or "", judged != 0, analyses.get(number)) for number, raw, judged in rows]
    except (delphin.exceptions.PyDelphinException, LookupError, ValueError, EOFError) as error:
        raise DataError(f"{profile}: this profile cannot be read ({error}); fetch it again") from None


def _record(raw: str, nodes: Sequence[Any], name: str, place: str) -> Sentence:
    hidden = {position for markup in _MARKUP.finditer(raw) for position in range(*markup.span())}
    text = _MARKUP.sub("", raw)
    moved = list(accumulate((position not in hidden for position in range(len(raw))), initial=0))
    predicates = {
        node.id: Predicate(
            node.predicate, (moved[min(max(node.cfrom, 0), len(raw))], moved[min(max(node.cto, 0), len(raw))])
        )
        for node in nodes
    }
    for node in nodes:
        predicates[node.id].arguments = {role: predicates[target] for role, target in node.edges.items()}
    words = split_words(text, basic=True)
    record = Sentence([text[start:end] for start, end in words], name, text, place=place)
    return with_arcs(record, dm_arcs([*predicates.values()], text, words))


def _delphin() -> Any:
    try:
        import delphin.codecs.simplemrs
        import delphin.eds
        import delphin.exceptions
        import delphin.tsdb
    except ImportError:
        raise ConfigError(
            "Redwoods is read with PyDelphin; run `pip install pydelphin` (in a clone, use .venv/bin/pip)"
        ) from None
    return delphin
