"""Evaluates a Jsonnet config with its variables."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import _jsonnet

from synie.config.overrides import apply_settings, flatten
from synie.errors import ConfigError, suggest

VARIABLES = ("corpus", "data_dir", "transformer", "seed", "scale", "dev")
"""Every config can read these with `std.extVar`. Each is a string, or null when it was not given."""

_OWN_VARIABLES = ("syntax", "treebank", "share", "encoder", "mixture")
"""These too are null when they were not given, but only a config that reads one accepts it."""

_Imports = dict[tuple[str, str], tuple[str, str] | None]
"""For each importing folder and imported name, the file's path and content."""


@dataclass
class _Evaluation:
    """text: the resulting JSON. `variables` are those that it depended on."""

    text: str = ""
    imports: _Imports = field(default_factory=dict)
    variables: set[str] = field(default_factory=set)


# Jsonnet parses its standard library again for each imported file, and a study asks for a config many times.
_EVALUATED: dict[str, _Evaluation] = {}


def bundled_folder() -> Path:
    """`training_config/`, which is inside an installed package, and beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    inside = package / "training_config"
    return inside if inside.is_dir() else package.parent / "training_config"


def find_config(name: str | Path, subfolder: str = "") -> Path:
    """A config file, or a bundled config by its name."""
    if Path(name).is_file():
        return Path(name)
    bundled = {path.stem: path for path in (bundled_folder() / subfolder).glob("*.jsonnet")}
    if str(name).removesuffix(".jsonnet") in bundled:
        return bundled[str(name).removesuffix(".jsonnet")]
    raise ConfigError(f"{name}: no such file or bundled config; {suggest(Path(name).stem, bundled)}")


def load_config(
    name: str | Path,
    variables: Mapping[str, str] | None = None,
    settings: Iterable[tuple[str, Any]] = (),
    overrides: str | None = None,
    *,
    optional: Sequence[str] = (),
    is_revised: bool = False,
) -> dict[str, Any]:
    """Evaluate a config, merge the Jsonnet object `overrides` into it, and make the `settings`.

    `optional` variables are null unless given, like `VARIABLES`. `is_revised` sets the variable `revised`,
    which gives a bundled study the corrections that a folder from release 0.2 must go on without.
    """
    path, variables = find_config(name), variables or {}
    values = {**dict.fromkeys((*VARIABLES, *_OWN_VARIABLES, *optional)), **variables}
    values["revised"] = "yes" if is_revised else None
    evaluations = [_evaluate(str(path), _read(path), values)]
    evaluations += [_evaluate("-o", overrides, values)] if overrides else []
    known = {*VARIABLES, *(variable for evaluation in evaluations for variable in evaluation.variables)}
    for variable in variables.keys() - known:
        raise ConfigError(f"--var {variable}: {path} has no such variable; {suggest(variable, known)}")
    config, *merged = (json.loads(evaluation.text) for evaluation in evaluations)
    return apply_settings(config, [*(flatten(merged[0]) if merged else ()), *settings])


def _evaluate(name: str, source: str, values: Mapping[str, str | None]) -> _Evaluation:
    key = json.dumps([name, source, values], sort_keys=True)
    earlier = _EVALUATED.get(key)
    if earlier is None or any(_find_import(*asked) != found for asked, found in earlier.imports.items()):
        _EVALUATED[key] = _run_jsonnet(name, source, values)
    return _EVALUATED[key]


def _run_jsonnet(name: str, source: str, values: Mapping[str, str | None]) -> _Evaluation:
    evaluation = _Evaluation()

    def load(folder: str, relative: str) -> tuple[str, bytes]:
        found = evaluation.imports[folder, relative] = _find_import(folder, relative)
        if found is None:
            raise RuntimeError("it is neither beside the importing file nor among the bundled configs")
        return found[0], found[1].encode()

    def read(variable: str) -> str | None:
        evaluation.variables.add(variable)
        return values[variable]

    try:
        evaluation.text = _jsonnet.evaluate_snippet(
            name,
            source,
            # Jsonnet is lazy, so it makes this call only for a variable that it needs.
            ext_codes={variable: f"std.native('variable')({json.dumps(variable)})" for variable in values},
            native_callbacks={"variable": (("variable",), read)},
            import_callback=load,
            max_trace=2,
        )
    except RuntimeError as error:
        message = re.sub(r"^(RUNTIME|STATIC) ERROR: ", "", str(error).strip())
        message = re.sub(r"(?<=undefined external variable: )(\S+)", r"\1; give --var \1=VALUE", message)
        raise ConfigError(f"{name}: {message.removeprefix(f'{name}:')}") from None
    if not evaluation.text.startswith("{"):
        raise ConfigError(f"{name}: expected an object in braces, but found {evaluation.text.strip()[:40]}")
    return evaluation


def _find_import(folder: str, relative: str) -> tuple[str, str] | None:
    paths = (Path(folder) / relative, bundled_folder() / relative)
    return next(((str(path), _read(path)) for path in paths if path.is_file()), None)


def _read(path: Path) -> str:
    content = path.read_bytes()
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: byte {error.start} is not text; give a config saved as UTF-8") from None
