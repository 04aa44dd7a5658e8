"""A parser from the way the user names it."""

import importlib.util
from pathlib import Path

from synie.archives.archive import load_trained_parser, stored_parts
from synie.archives.location import might_exist
from synie.data.layers import TREE, Layer
from synie.errors import ConfigError
from synie.inference.parsers.parser import Parser
from synie.inference.predictor import Predictor
from synie.models.blueprint import Blueprint, choose_device


def check_parser(name: str, place: str = "--parser") -> None:
    """Raise if `load_parser` is sure to fail. This loads and fetches nothing."""
    kind, _, source = name.partition(":")
    if kind == "spacy" and not source:
        raise ConfigError(f"{place}: name a pipeline, as in spacy:en_core_web_sm")
    if kind in ("stanza", "spacy"):
        if importlib.util.find_spec(kind) is None:
            raise ConfigError(
                f"{place}: {kind} is not installed; run `pip install {kind}` (in a clone, use .venv/bin/pip)"
            )
    elif not might_exist(name):
        raise ConfigError(
            f"{place}: {name!r} is no file or folder; give en, en-dm, the run folder or archive of a synie "
            "parser, stanza, stanza:LANG, stanza:DIR or spacy:NAME"
        )


def load_parser(
    name: str, *, device: str | None = None, base: str | Path | None = None, layer: Layer | None = None
) -> Parser:
    """`name` is a synie model that gives trees or semantic graphs, `stanza[:LANG|:DIR]` or `spacy:NAME`.

    A model that gives both serves as a parser of `layer`, or else of trees.
    """
    check_parser(name)
    device = device and str(choose_device(device))
    kind, _, source = name.partition(":")
    if kind == "stanza":
        from synie.inference.parsers.stanza_parser import StanzaParser

        return StanzaParser(source or "en", device)
    if kind == "spacy":
        from synie.inference.parsers.spacy_parser import SpacyParser

        return SpacyParser(source, device)
    return load_trained_parser(name, device=device, base=base, layer=layer)


def choose_parser(
    predictor: Predictor, name: str, *, device: str | None = None, base: str | Path | None = None
) -> None:
    """Make the predictor use only that parser, or with "bundled" its archive's own."""
    if name != "bundled":
        predictor.trees.chosen = load_parser(
            name, device=device, base=base, layer=predictor.reader.parsed_layer
        )
    elif predictor.trees.bundled is None:
        raise ConfigError(
            "--parser bundled: this archive holds no parser; name one, or train a *_indomain config"
        )
    else:
        predictor.trees.chosen = predictor.trees.bundled


def parser_layers(name: str) -> list[Layer]:
    """What `load_parser` would find that it gives. This builds no model."""
    is_foreign = name.partition(":")[0] in ("stanza", "spacy")
    return [TREE] if is_foreign else Blueprint.of(stored_parts(name)[0]).layers
