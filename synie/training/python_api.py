"""`synie.train`: a run on records that a program holds."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from synie.archives.archive import load_archive
from synie.config import load_config
from synie.config.overrides import apply_settings
from synie.data import formats
from synie.errors import ConfigError
from synie.inference.inputs import as_records
from synie.inference.predictor import Predictor
from synie.training.finetune import gentle_config
from synie.training.plan import Plan
from synie.training.run import train
from synie.training.run_folder import RunFolder


def train_on(
    config: str | Path | Mapping[str, Any] | None,
    splits: Mapping[str, Iterable[Any] | None],
    init_from: str | Path | None,
    output: str | Path | None,
    variables: Mapping[str, Any],
    settings: Mapping[str, Any],
) -> Predictor:
    given = {name: records for name, records in splits.items() if records is not None}
    if given and "train" not in given:
        raise ConfigError("synie.train: there is dev data and no train data; pass train= too")
    with TemporaryDirectory() as temporary:
        # The records stay with a run that is kept, so that its config can be run again.
        folder = RunFolder(output or Path(temporary, "run"))
        folder.check_free({})
        variables = {name: str(value) for name, value in variables.items()}
        if given:
            variables["data_dir"] = str(data := folder.path / "given-records")
            (data / "dev.jsonl").unlink(missing_ok=True)
            for name, records in given.items():
                formats.save(as_records(records), data / f"{name}.jsonl")
        if config is None and (init_from is None or not given):
            raise ConfigError(
                "synie.train: name a config, or give train= and a model to go on from as init_from="
            )
        if config is None:
            resolved = gentle_config(str(init_from), {"dir": variables["data_dir"]})
        elif isinstance(config, Mapping):
            resolved = {**config, **({"data": {"dir": variables["data_dir"]}} if given else {})}
        else:
            resolved = load_config(config, variables)
        if init_from is not None:
            resolved["init_from"] = str(init_from)
        train(Plan(apply_settings(resolved, settings.items())), folder)
        return load_archive(folder.archive).predictor
