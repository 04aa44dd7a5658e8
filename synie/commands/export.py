"""`synie export`"""

import argparse
import json
import shlex
from pathlib import Path

from synie.archives.location import ARCHIVE_NAME, READY_FOLDER, archive_digest, find_archive
from synie.commands.options import add_include_package, add_model, include_plug_ins
from synie.data.files import write_file
from synie.errors import ConfigError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "folder", metavar="DIR", type=Path, help="where to put the archive and its model card"
    )
    parser.add_argument(
        "--onnx", action="store_true", help="also write the model as ONNX graphs, in DIR/onnx"
    )
    add_include_package(parser)


def run(options: argparse.Namespace) -> None:
    from synie.archives.archive import copy_whole
    from synie.archives.model_card import model_card
    from synie.archives.plug_ins import plug_ins
    from synie.models.blueprint import Blueprint

    folder: Path = options.folder
    for path in (folder / ARCHIVE_NAME, folder / "README.md", *[folder / "onnx"] * options.onnx):
        if path.exists():
            raise ConfigError(f"{path} exists; remove it, or choose another folder")
    include_plug_ins(options)
    source = find_archive(options.model)
    scores = source.with_name("metrics.json")
    results = json.loads(scores.read_bytes()) if source.name == ARCHIVE_NAME and scores.exists() else None
    name = folder.resolve().name
    if options.onnx:
        _write_onnx(options, folder / "onnx")
    archive = copy_whole(source, folder / ARCHIVE_NAME, options.base)
    is_ready = source.is_relative_to(READY_FOLDER)
    ready_card = source.with_name("README.md").read_text("utf-8") if is_ready else None
    write_file(folder / "README.md", ready_card or model_card(name, archive, results))
    if is_ready:
        print(f"{folder} holds the whole model, and needs no network:")
        print(f"  synie predict {shlex.quote(str(folder))} INPUT")
        return
    for module in plug_ins(Blueprint.of(archive.config)):
        print(f"The model needs your plug-in {module}, which is not in {folder}; share that too.")
    print(f"Add a licence to {folder / 'README.md'}, then upload it:")
    print(f"  hf upload OWNER/{name} {shlex.quote(str(folder))}")


def _write_onnx(options: argparse.Namespace, folder: Path) -> None:
    from synie.archives.archive import load_archive
    from synie.runtimes.cache import write_files
    from synie.runtimes.export import fits_onnx, onnx_files

    archive = load_archive(options.model, device="cpu", base=options.base)
    model, reader = archive.predictor.model, archive.predictor.reader
    if not fits_onnx(model, reader):
        raise ConfigError(
            f"--onnx: {options.model} is not a multi_head model that reads only text and has a decoder for "
            "each head, as en and srl_one_pass do; export it without --onnx"
        )
    digest = archive_digest(find_archive(options.model))
    write_files(folder, onnx_files(model, reader, archive.predictor.calibration, archive.has_base, digest))
    print(f"The ONNX graphs are in {folder}. The manual's page Archives says how to decode their scores")
