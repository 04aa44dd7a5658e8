"""`model.tar.gz`: everything that prediction needs, as JSON and safetensors.

Members are read into memory by name. Nothing is extracted or unpickled, and no code is imported.
"""

import gzip
import io
import json
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import safetensors.torch
import torch

from synie import __version__
from synie.data.files import atomic_path
from synie.errors import ArchiveError, ConfigError
from synie.inference.blueprint import Blueprint, choose_device
from synie.inference.parsers.trained import TrainedParser
from synie.inference.predictor import Predictor
from synie.inference.tree_supply import TreeSupply
from synie.models import Model
from synie.modules.pretrained import Pretrained
from synie.readers.tokenizer import PieceTokenizer
from synie.readers.vocabulary import Vocabulary

ARCHIVE_NAME = "model.tar.gz"
FORMAT_VERSION = 1

_MEMBERS = (
    "manifest.json",
    "config.json",
    "vocabulary.json",
    "tokenizer.json",
    "transformer.json",
    "weights.safetensors",
)
_PARSER = "parser.tar.gz"


def save_archive(
    path: Path,
    config: Mapping[str, Any],
    pretrained: Pretrained,
    predictor: Predictor,
    trees: TreeSupply | None = None,
) -> None:
    manifest = {
        "format_version": FORMAT_VERSION,
        "synie_version": __version__,
        "unknown_piece_id": pretrained.tokenizer.unknown_id,
        "training_trees": trees and trees.trained_on,
    }
    weights = {
        name: tensor.detach().cpu().contiguous() for name, tensor in predictor.model.state_dict().items()
    }
    contents = (
        _json(manifest),
        _json(config),
        _json(predictor.reader.vocabulary.to_json()),
        pretrained.tokenizer.definition.encode(),
        pretrained.config.to_json_string(use_diff=False).encode(),
        safetensors.torch.save(weights),
    )
    members = dict(zip(_MEMBERS, contents, strict=True))
    if trees is not None and isinstance(trees.bundled, TrainedParser):
        members[_PARSER] = trees.bundled.archive
    # Weights barely compress, so gzip is there for its checksum. No time stamp: equal models, equal files.
    with (
        atomic_path(path) as temporary,
        temporary.open("wb") as file,
        gzip.GzipFile("", "wb", 0, file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def find_archive(model: str | Path) -> Path:
    path = Path(model) / ARCHIVE_NAME if Path(model).is_dir() else Path(model)
    if not path.is_file():
        raise ArchiveError(f"{path}: no such file; give the folder of a finished run, or its {ARCHIVE_NAME}")
    return path


def load_archive(model: str | Path, *, device: str | None = None) -> Predictor:
    path = find_archive(model)
    with path.open("rb") as file:
        return _load(file, str(path), choose_device(device))


def load_trained_parser(model: str | Path, *, device: str | None = None) -> TrainedParser:
    path = find_archive(model)
    return _load_parser(path.read_bytes(), str(path), choose_device(device))


def _load_parser(content: bytes, path: str, device: torch.device) -> TrainedParser:
    predictor = _load(io.BytesIO(content), path, device, may_bundle=False)
    if predictor.reader.layer != "heads":
        raise ArchiveError(
            f"{path}: this model gives {predictor.reader.layer}, so it is no parser; train one with "
            "`synie train parser_biaffine`"
        )
    return TrainedParser(predictor, content)


def _load(file: BinaryIO, path: str, device: torch.device, *, may_bundle: bool = True) -> Predictor:
    members = _read_members(file, path)
    try:
        manifest = _manifest(members, path)
        blueprint = Blueprint.of(json.loads(members["config.json"]))
        tokenizer = PieceTokenizer(members["tokenizer.json"].decode(), manifest["unknown_piece_id"])
        pretrained = Pretrained.from_stored(json.loads(members["transformer.json"]), tokenizer)
        reader = blueprint.build_reader(
            pretrained, Vocabulary.from_json(json.loads(members["vocabulary.json"]))
        )
        weights = safetensors.torch.load(members.pop("weights.safetensors"))
        # Building draws initial weights, which should not disturb the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            built = blueprint.build_model(pretrained, reader)
    except ConfigError as error:
        raise ArchiveError(f"{path}: {error}") from error
    except ArchiveError:
        raise
    except Exception as error:  # tokenizers, for one, raises a bare Exception
        raise ArchiveError(
            f"{path}: its contents are damaged ({error!r}); copy it again, or retrain"
        ) from error
    _load_weights(built, weights, path)
    trees = TreeSupply(manifest.get("training_trees"))
    if may_bundle and _PARSER in members:
        trees.bundled = _load_parser(members[_PARSER], f"{path}: {_PARSER}", device)
    return Predictor(reader, built.to(device).eval(), trees)


def _read_members(file: BinaryIO, path: str) -> dict[str, bytes]:
    members = {}
    try:
        with gzip.open(file) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                name = member.name.removeprefix("./")
                if (
                    name in (*_MEMBERS, _PARSER)
                    and member.isfile()
                    and (content := archive.extractfile(member))
                ):
                    members[name] = content.read()
            while stream.read(1 << 20):  # gzip checks its sum at the end
                pass
    except (EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error) as error:
        raise ArchiveError(
            f"{path}: it is cut short, damaged or not a {ARCHIVE_NAME} ({error}); copy it again"
        ) from error
    return members


def _manifest(members: dict[str, bytes], path: str) -> dict[str, Any]:
    if "manifest.json" not in members:
        raise ArchiveError(
            f"{path}: it has no manifest.json, so synie did not write it. Archives of other tools, such as "
            "AllenNLP, do not load; train a model with `synie train`"
        )
    manifest = json.loads(members["manifest.json"])
    if manifest["format_version"] != FORMAT_VERSION:
        raise ArchiveError(
            f"{path}: it has format version {manifest['format_version']}, and synie {__version__} reads "
            f"version {FORMAT_VERSION}; upgrade synie"
        )
    if missing := [name for name in _MEMBERS if name not in members]:
        raise ArchiveError(f"{path}: it lacks {', '.join(missing)}; copy it again, or retrain")
    return manifest


def _load_weights(model: Model, weights: dict[str, torch.Tensor], path: str) -> None:
    try:
        model.load_state_dict(weights, strict=True)
    except RuntimeError as error:
        cause = " ".join(str(error).split()[:40])
        raise ArchiveError(f"{path}: its weights do not fit its config ({cause}); copy it again") from error


def _json(value: Any) -> bytes:
    return json.dumps(value, indent=2).encode()
