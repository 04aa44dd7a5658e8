"""A Hugging Face transformer: its configuration, its tokenizer, and where its weights come from."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from synie.data.hub import cache_first, hub_failure
from synie.errors import ConfigError, first_line
from synie.inputs.tokenizer import PieceTokenizer
from synie.modules.layers import use_fast_dropout

_NAMES_CODE = re.compile("^_|implementation|auto_map|kernel_config|quantization")


@dataclass
class Pretrained:
    """`name` is a Hub name or a folder. It is None in an archive, which holds the weights itself."""

    name: str | None
    config: Any
    tokenizer: PieceTokenizer
    revision: str | None = None
    loaded: Any = None
    """The encoder, if it was loaded ahead of the model that it is for."""

    @classmethod
    def from_name(cls, name: str, revision: str | None = None) -> "Pretrained":
        """Fetch the configuration and the tokenizer. The weights wait for `load_model`."""

        def load_tokenizer(**options: Any) -> Any:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, config=config, **options)
            # Where its files are missing, transformers gives a tokenizer with no pieces.
            if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(
                tokenizer.all_special_ids
            ):
                raise ValueError("it has no usable tokenizer; save a tokenizer.json beside it")
            return tokenizer

        options = {"revision": revision, "trust_remote_code": False}
        with _loading(name):
            config = cache_first(partial(transformers.AutoConfig.from_pretrained, name, **options))
            _check_family(config.model_type)
            tokenizer = cache_first(partial(load_tokenizer, **options))
        unknown = tokenizer.unk_token_id if tokenizer.unk_token_id is not None else tokenizer.mask_token_id
        return cls(name, config, PieceTokenizer(tokenizer.backend_tokenizer.to_str(), unknown or 0), revision)

    @classmethod
    def from_stored(cls, config: dict[str, Any], tokenizer: PieceTokenizer) -> "Pretrained":
        _check_family(config["model_type"])
        # These could name code to fetch and run, such as an attention kernel on the Hub.
        plain = {key: value for key, value in config.items() if not _NAMES_CODE.search(key)}
        return cls(None, transformers.CONFIG_MAPPING[config["model_type"]].from_dict(plain), tokenizer)

    def load_model(self) -> Any:
        """The bare encoder in fp32, without its pooler."""
        if self.loaded is not None:
            return self.loaded
        if self.name is None:
            model = transformers.AutoModel.from_config(
                self.config, dtype=torch.float32, trust_remote_code=False
            )
        else:
            with _loading(self.name):
                model, report = cache_first(self._download_or_load)
            if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
                raise ConfigError(
                    f"transformer: {self.name} lacks {len(missing)} of its weights, such as {missing[0]}; "
                    "give a complete checkpoint"
                )
        if hasattr(model, "pooler"):
            model.pooler = None
        use_fast_dropout(model)
        return model

    def _download_or_load(self, **where: bool) -> Any:
        # transformers looks for a PEFT adapter first, and does not hand that search its own options.
        return transformers.AutoModel.from_pretrained(
            self.name,
            revision=self.revision,
            dtype=torch.float32,
            output_loading_info=True,
            trust_remote_code=False,
            adapter_kwargs=dict(where),
            **where,
        )


def _check_family(model_type: str) -> None:
    if model_type not in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        raise ConfigError(
            f"transformer: a {model_type} model is no text encoder; choose one such as bert-base-cased or "
            "roberta-base"
        )


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Silence the report of unused pretraining heads, and explain a failure."""
    verbosity = transformers.logging.get_verbosity()
    had_bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    try:
        yield
    except (ConfigError, MemoryError):
        raise
    except Exception as error:  # The Hub's client, and a proxy's, have no one base class for their errors.
        raise ConfigError(
            f"transformer: cannot load {name!r}; give a model's name on huggingface.co, or offline the "
            f"folder it was saved in, with --var transformer=... ({hub_failure(error) or first_line(error)})"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
        if had_bars:
            transformers.logging.enable_progress_bar()
