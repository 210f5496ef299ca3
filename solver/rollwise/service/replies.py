"""What the service sends, and the one reason for a reply that the queries do not know."""

import functools
import json
from dataclasses import fields
from typing import NamedTuple

from rollwise.runtime.answer import Answer

FAULT = "rollwise failed on this question. The server's standard error has the details."


class Reply(NamedTuple):
    """An HTTP status, and a body of JSON."""

    status: int
    body: bytes


class NotNowError(Exception):
    """A sound question that should be asked again in some `seconds`."""

    def __init__(self, cause: str, seconds: int) -> None:
        super().__init__(f"{cause} Ask again in {seconds} s.")
        self.seconds = seconds


def encode(value: object) -> bytes:
    """JSON in ASCII, so that any text can be sent. An answer becomes its `to_dict()`."""
    return _ENCODER.encode(value).encode()


def _keys(answer: Answer) -> dict[str, object]:
    """One level of `to_dict`. The encoder goes down by itself, in a fraction of the time."""
    keys = vars(answer)
    if optional := _optional(type(answer)):  # type: ignore[arg-type]
        return {key: item for key, item in keys.items() if item is not None or key not in optional}
    return keys


@functools.cache
def _optional(kind: type[Answer]) -> frozenset[str]:
    return frozenset(field.name for field in fields(kind) if "optional" in field.metadata)


_ENCODER = json.JSONEncoder(
    allow_nan=False, check_circular=False, separators=(",", ":"), default=_keys
)
