"""What a frame and its roles mean, in words."""

import logging
from dataclasses import replace
from functools import cached_property
from typing import Any

from synie.data.corpora.rolesets import load_rolesets
from synie.data.role_names import ROLE, plain_name
from synie.data.sentence import Frame, Sentence, Span

logger = logging.getLogger(__name__)


class Describer:
    """Adds a `description` wherever one is known. PropBank's frame files are read at the first sense.

    With `modifiers_only`, it needs no frame files.
    """

    def __init__(self, *, modifiers_only: bool = False) -> None:
        self._modifiers_only = modifiers_only
        self._warns = not modifiers_only

    def __call__(self, record: Sentence) -> Sentence:
        return replace(
            record, frames=record.frames and [self._frame(frame, record) for frame in record.frames]
        )

    @cached_property
    def _rolesets(self) -> dict[str, Any]:
        return {} if self._modifiers_only else load_rolesets()

    def _frame(self, frame: Frame, record: Sentence) -> Frame:
        if frame.sense is None and self._warns:
            self._warns = False
            logger.warning(
                "warning: %s: a frame has no sense, so only its modifiers are described; srl_one_pass "
                "predicts senses",
                record.place,
            )
        roleset = {} if frame.sense is None else self._rolesets.get(frame.sense, {})

        def described(span: Span) -> Span:
            role = ROLE.fullmatch(str(span.label))
            if role and role["number"]:
                meaning = (roleset.get("roles", {}).get(role["number"]) or "").lower()
            else:
                meaning = plain_name(str(span.label))
            return replace(span, extra=_with_description(span.extra, meaning))

        arguments = frame.arguments and [*map(described, frame.arguments)]
        return replace(frame, arguments=arguments, extra=_with_description(frame.extra, roleset.get("name")))


def _with_description(extra: dict[str, Any], text: str | None) -> dict[str, Any]:
    """One that the input had may belong to another sense, so it never stays."""
    others = {key: value for key, value in extra.items() if key != "description"}
    return others | {"description": text.strip()} if text else others
