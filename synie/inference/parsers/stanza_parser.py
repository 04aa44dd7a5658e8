"""Stanza (Qi et al. 2020), the off-the-shelf parser of Sachan et al."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import stanza

from synie.errors import ConfigError, first_line
from synie.inference.parsers.cache import Tree, Words, digest_of_files
from synie.inference.parsers.parser import Parser, visible

_TRAINED = ("pos", "lemma", "depparse")
_OPTIONS = {
    "processors": "tokenize,pos,lemma,depparse",
    "tokenize_pretokenized": True,
    "logging_level": "ERROR",
}


class StanzaParser(Parser):
    """`source` is a language code, whose default models Stanza downloads, or a folder of models."""

    def __init__(self, source: str) -> None:
        folder = Path(source).expanduser()
        is_language = source.replace("-", "").isalpha() and not folder.is_dir()
        try:
            self._pipeline = _by_language(source) if is_language else _from_folder(folder)
        except ConfigError:
            raise
        except Exception as error:  # Stanza passes on the errors of requests, torch and the Hub as they are.
            what = (
                f"fetch or load its models for {source!r}" if is_language else f"load the models in {folder}"
            )
            raise ConfigError(
                f"Stanza could not {what} ({type(error).__name__}: {first_line(error)}); "
                "check the name and the network, or copy its models into a folder and give stanza:FOLDER"
            ) from error
        paths = {
            Path(value)
            for processor in self._pipeline.loaded_processors
            for key, value in processor.config.items()
            if key == "model_path" and value and Path(value).is_file()
        }
        self.name = f"stanza:{source if is_language else 'folder'}:{digest_of_files(paths)}"

    def parse_words(self, sentences: Sequence[Words]) -> list[Tree]:
        document = self._pipeline([visible(words) for words in sentences])
        return [
            ([word.head for word in sentence.words], [word.deprel for word in sentence.words])
            for sentence in document.sentences
        ]


def _by_language(language: str) -> Any:
    return stanza.Pipeline(language, download_method=stanza.DownloadMethod.REUSE_RESOURCES, **_OPTIONS)


def _from_folder(folder: Path) -> Any:
    """A copy of Stanza's own resources with one language, or `pos.pt`, `lemma.pt` and `depparse.pt`."""
    paths = {name: folder / f"{name}.pt" for name in _TRAINED}
    if all(path.is_file() for path in paths.values()):
        options = {f"{name}_model_path": str(path) for name, path in paths.items()}
        with tempfile.TemporaryDirectory() as empty:
            Path(empty, "resources.json").write_text(json.dumps({}))
            return stanza.Pipeline(
                "und", empty, download_method=None, allow_unknown_language=True, **options, **_OPTIONS
            )
    languages = sorted(path.parent.name for path in folder.glob("*/depparse"))
    if len(languages) != 1 or not (folder / "resources.json").is_file():
        raise ConfigError(
            f"stanza:{folder}: expected pos.pt, lemma.pt and depparse.pt, or Stanza's resources.json beside "
            f"the folder of one language; found {len(languages)} such folders"
        )
    return stanza.Pipeline(languages[0], str(folder), download_method=None, **_OPTIONS)
