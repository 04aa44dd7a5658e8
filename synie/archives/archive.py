"""`model.tar.gz`: everything that prediction needs, as JSON and safetensors. Loading runs nothing in it."""

import io
import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import safetensors.torch
import torch
import transformers

from synie import __version__
from synie.archives.base import Base, adapter_rank, checksum, without_adapters
from synie.archives.location import find_archive
from synie.archives.members import IN_THE_BASE, MANIFEST, MEMBERS, PARSER, REQUIRED, pack, read_members
from synie.archives.migration import migrate_vocabulary, migrate_weights
from synie.archives.plug_ins import as_flags, plug_ins
from synie.archives.privacy import without_paths
from synie.archives.self_check import make_check, verify_check
from synie.data.files import write_bytes
from synie.data.layers import GRAPH, TREE, Layer
from synie.decoding.calibration import Calibration
from synie.errors import ArchiveError, ConfigError, first_line
from synie.inference.parsers.trained import TrainedParser
from synie.inference.predictor import Predictor
from synie.inference.tree_supply import TreeSupply
from synie.inputs.tokenizer import PieceTokenizer
from synie.inputs.vocabulary import Vocabulary
from synie.models.blueprint import Blueprint, choose_device
from synie.modules.adapters import has_adapters, merged
from synie.modules.memory import explaining_out_of_memory
from synie.modules.pretrained import Pretrained
from synie.modules.rounding import has_bytes, packed, unpacked

FORMAT_VERSION = 3
"""The newest. An archive is written in the oldest format that can hold it."""


@dataclass
class Archive:
    config: Mapping[str, Any]
    pretrained: Pretrained
    predictor: Predictor
    has_base: bool = False
    """Whether the file that it was loaded from lacks the transformer. Saving it again puts that in."""

    def save(self, path: Path, trees: TreeSupply | None = None) -> None:
        _write(path, self.members(trees))

    def members(self, trees: TreeSupply | None = None) -> dict[str, bytes]:
        """With adapters, it holds only what was trained, if the transformer has a name to be found by."""
        model, config, base = self.predictor.model, self.config, None
        weights = model.state_dict()
        if has_adapters(model) and (source := self.pretrained.name):
            frozen = {
                name: weights.pop(name)
                for name, weight in model.named_parameters()
                if not weight.requires_grad
            }
            base = Base(source, getattr(self.pretrained.config, "_commit_hash", None), checksum(frozen))
        elif has_adapters(model):
            config, weights = without_adapters(config), merged(weights)
        if base or config.get("quantize"):
            weights = packed(weights)
        version = 2 if base or self.predictor.reader.vocabulary.heads else 1
        manifest: dict[str, Any] = {
            "format_version": 3 if has_bytes(weights) else version,
            "versions": {
                "synie": __version__,
                "torch": torch.__version__,
                "transformers": transformers.__version__,
            },
            "unknown_piece_id": self.pretrained.tokenizer.unknown_id,
            "training_trees": trees and trees.trained_on,
            "check": make_check(self.predictor),
        }
        calibration, parser = self.predictor.calibration, trees and trees.bundled
        manifest |= {
            key: asdict(value) for key, value in (("base", base), ("calibration", calibration)) if value
        }
        if modules := plug_ins(Blueprint.of(config)):
            manifest["plug_ins"] = modules
        if isinstance(parser, TrainedParser):
            manifest["parser_name"] = parser.name
        members = {
            MANIFEST: _json(manifest),
            "config.json": _json(config),
            "vocabulary.json": _json(self.predictor.reader.vocabulary.to_json()),
            "tokenizer.json": self.pretrained.tokenizer.definition.encode(),
            "transformer.json": self.pretrained.config.to_json_string(use_diff=False).encode(),
            "weights.safetensors": safetensors.torch.save(
                {name: value.cpu().contiguous() for name, value in weights.items()}
            ),
        }
        members = {name: content for name, content in members.items() if not base or name not in IN_THE_BASE}
        if isinstance(parser, TrainedParser):
            members[PARSER] = parser.archive
        return members


def load_archive(
    model: str | Path,
    *,
    device: str | None = None,
    base: str | Path | None = None,
    kept_rank: int | None = None,
) -> Archive:
    """`base` is a folder with the frozen transformer, for an archive that holds only adapters.

    Adapters are merged into the transformer, unless they have the `kept_rank` and so can be trained further.
    """
    path = find_archive(model)
    with path.open("rb") as file:
        return _load(file, str(path), choose_device(device), base=base, kept_rank=kept_rank)


def load_trained_parser(
    model: str | Path,
    *,
    device: str | None = None,
    base: str | Path | None = None,
    layer: Layer | None = None,
) -> TrainedParser:
    path = find_archive(model)
    return _load_parser(path.read_bytes(), str(path), choose_device(device), base, layer)


def stored_parts(model: str | Path) -> tuple[dict[str, Any], bytes | None]:
    """The model's config, and the archive of any parser in it. This builds no model."""
    members = _stored_members(model)
    return json.loads(members["config.json"]), members.get(PARSER)


def stored_vocabulary(model: str | Path) -> Vocabulary:
    return Vocabulary.from_json(json.loads(_stored_members(model)["vocabulary.json"]))


def _stored_members(model: str | Path) -> dict[str, bytes]:
    path = find_archive(model)
    with path.open("rb") as file:
        members = read_members(file, str(path), MEMBERS)
    _manifest(members, str(path))
    return members


def copy_whole(source: Path, target: Path, base: str | Path | None = None) -> Archive:
    """Copy an archive. The copy holds any base that it or its parser only named."""
    archive = load_archive(source, device="cpu", base=base)
    trees = archive.predictor.trees
    parser = trees.bundled if isinstance(trees.bundled, TrainedParser) and trees.bundled.has_base else None
    if parser:
        parser.archive = pack(
            _load(io.BytesIO(parser.archive), PARSER, torch.device("cpu"), base=base).members()
        )
    with source.open("rb") as file:
        members = (
            archive.members(trees) if archive.has_base or parser else read_members(file, str(source), MEMBERS)
        )
    _write(target, members)
    return archive


def add_head(source: str, target: Path, model: Mapping[str, Any], name: str, head: torch.nn.Module) -> None:
    """Copy an archive, with one more head and the `model` that lists it. Its check stays as it was."""
    members = _stored_members(source)
    config, vocabulary, manifest = (
        json.loads(members[key]) for key in ("config.json", "vocabulary.json", MANIFEST)
    )
    vocabulary["heads"][name], prefix = [], f"heads.{name}."
    stored = safetensors.torch.load(members["weights.safetensors"])
    weights = {key: value for key, value in stored.items() if not key.startswith(prefix)}
    weights |= packed({prefix + key: value.cpu() for key, value in head.state_dict().items()})
    manifest["format_version"] = 3 if has_bytes(weights) else manifest["format_version"]
    if modules := plug_ins(Blueprint.of(config := config | {"model": model})):
        manifest["plug_ins"] = modules
    changed = {MANIFEST: _json(manifest), "config.json": _json(config), "vocabulary.json": _json(vocabulary)}
    _write(target, members | changed | {"weights.safetensors": safetensors.torch.save(weights)})


def _write(path: Path, members: Mapping[str, bytes]) -> None:
    write_bytes(path, pack(without_paths(members)))


def _load_parser(
    content: bytes, place: str, device: torch.device, base: str | Path | None, wanted: Layer | None
) -> TrainedParser:
    archive = _load(io.BytesIO(content), place, device, may_bundle=False, base=base)
    layer = next((kind for kind in (wanted, TREE, GRAPH) if kind in archive.predictor.reader.layers), None)
    if layer is None:
        raise ArchiveError(
            f"{place}: this model gives {archive.predictor.reader.layer}, so it is no parser; name the ready "
            "model en, or train one with `synie train parser_biaffine`"
        )
    return TrainedParser(archive.predictor, content, has_base=archive.has_base, layer=layer)


def _load(
    file: BinaryIO,
    place: str,
    device: torch.device,
    *,
    may_bundle: bool = True,
    base: str | Path | None = None,
    kept_rank: int | None = None,
) -> Archive:
    members = read_members(file, place, MEMBERS)
    try:
        manifest = _manifest(members, place)
        with explaining_out_of_memory("while loading the model", "free some, or use a larger machine"):
            archive = _assemble(members, manifest, place, base, kept_rank)
        with _on(device):
            archive.predictor.model.to(device)
            verify_check(archive.predictor, manifest.get("check"), place, manifest.get("versions", {}))
    except ArchiveError:
        raise
    except ConfigError as error:
        raise ArchiveError(f"{place}: {error}") from error
    except Exception as error:  # tokenizers, for one, raises a bare Exception
        cause = f"{type(error).__name__}: {first_line(error)}"
        raise ArchiveError(
            f"{place}: its contents are damaged ({cause}); copy it again, or retrain"
        ) from error
    if may_bundle and PARSER in members:
        parser = _load_parser(
            members[PARSER], f"{place}: {PARSER}", device, base, archive.predictor.reader.parsed_layer
        )
        parser.name = str(manifest.get("parser_name", parser.name))
        archive.predictor.trees.bundled = parser
    return archive


@contextmanager
def _on(device: torch.device) -> Iterator[None]:
    """A model that was built whole and then fails on a GPU is not damaged."""
    try:
        with explaining_out_of_memory(f"on {device}", "free some, or pass --device cpu"):
            yield
    except (RuntimeError, TypeError) as error:
        if device.type == "cpu":
            raise
        raise ConfigError(f"it cannot run on {device} ({first_line(error)}); pass --device cpu") from error


def _manifest(members: dict[str, bytes], place: str) -> dict[str, Any]:
    if MANIFEST not in members:
        raise ArchiveError(
            f"{place}: it has no {MANIFEST}, so synie did not write it. Archives of other tools, such as "
            "AllenNLP, do not load; train a model with `synie train`"
        )
    manifest = json.loads(members[MANIFEST])
    if manifest["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise ArchiveError(
            f"{place}: it has format version {manifest['format_version']}, and synie {__version__} reads "
            f"versions up to {FORMAT_VERSION}; upgrade synie"
        )
    needed = REQUIRED if manifest.get("base") else REQUIRED + IN_THE_BASE
    if missing := [name for name in needed if name not in members]:
        raise ArchiveError(f"{place}: it lacks {', '.join(missing)}; copy it again, or retrain")
    return manifest


def _assemble(
    members: dict[str, bytes],
    manifest: dict[str, Any],
    place: str,
    base_folder: str | Path | None,
    kept_rank: int | None,
) -> Archive:
    config, base = json.loads(members["config.json"]), manifest.get("base") and Base(**manifest["base"])
    merges = base and adapter_rank(config["model"]) != kept_rank
    if base:
        config, pretrained = without_adapters(config) if merges else config, base.fetch(base_folder, place)
    else:
        tokenizer = PieceTokenizer(members["tokenizer.json"].decode(), manifest["unknown_piece_id"])
        pretrained = Pretrained.from_stored(json.loads(members["transformer.json"]), tokenizer)
    try:
        blueprint = Blueprint.of(config)
    except ConfigError as error:
        flags = as_flags(manifest.get("plug_ins", []))
        raise ConfigError(f"{error}. It was trained with{flags}" if flags else str(error)) from error
    vocabulary = migrate_vocabulary(json.loads(members["vocabulary.json"]), blueprint.heads)
    reader = blueprint.build_reader(pretrained, Vocabulary.from_json(vocabulary))
    weights = migrate_weights(
        unpacked(safetensors.torch.load(members.pop("weights.safetensors"))), reader.vocabulary.heads
    )
    # Building draws initial weights, which should not disturb the caller's random numbers.
    with torch.random.fork_rng(devices=[]), _no_larger_than(weights, place):
        model = blueprint.build_model(pretrained, reader)
    if base:
        frozen = {name: value.data for name, value in model.named_parameters() if name not in weights}
        base.verify(frozen, place)
        weights, pretrained = frozen | weights, replace(pretrained, loaded=None)
    if merges:
        # Merging changes the transformer's weights, so its Hub name no longer describes them.
        weights, pretrained = merged(weights), Pretrained(None, pretrained.config, pretrained.tokenizer)
    try:
        model.load_state_dict(weights, strict=True)
    except RuntimeError as error:
        cause = " ".join(str(error).split()[:40])
        raise ArchiveError(f"{place}: its weights do not fit its config ({cause}); copy it again") from error
    predictor = Predictor(reader, model.eval(), TreeSupply(manifest.get("training_trees")))
    predictor.cut_text_as(config)
    if "calibration" in manifest:
        predictor.calibration = Calibration(**manifest["calibration"])
    return Archive(config, pretrained, predictor, has_base=bool(base))


@contextmanager
def _no_larger_than(weights: dict[str, torch.Tensor], place: str) -> Iterator[None]:
    """Stop the building of a model whose config asks for far more weights than the archive holds."""
    left = 3 * sum(tensor.numel() for tensor in weights.values()) + (1 << 20)
    thread = threading.get_ident()

    def count(module: torch.nn.Module, name: str, parameter: torch.Tensor | None) -> None:
        nonlocal left
        if parameter is not None and threading.get_ident() == thread:
            left -= max(parameter.numel(), 1024)
            if left < 0:
                raise ArchiveError(
                    f"{place}: its config asks for far more weights than it holds; copy it again"
                )

    with torch.nn.modules.module.register_module_parameter_registration_hook(count):
        yield


def _json(value: Any) -> bytes:
    return json.dumps(value, indent=2).encode()
