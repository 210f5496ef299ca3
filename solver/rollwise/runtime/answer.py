"""The base of every answer: a frozen dataclass whose attributes are the JSON's keys."""

from dataclasses import dataclass, field, fields
from typing import Any


def optional() -> Any:
    """A field that defaults to None and is then left out of the JSON."""
    return field(default=None, metadata={"optional": True})


@dataclass(frozen=True)
class Answer:
    """Subclasses are frozen dataclasses of numbers, text, tuples and other answers."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints and the service sends."""
        return {
            entry.name: _plain(value)
            for entry in fields(self)
            if (value := getattr(self, entry.name)) is not None or "optional" not in entry.metadata
        }


def _plain(value: object) -> object:
    if isinstance(value, Answer):
        return value.to_dict()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value
