"""A rule set of the blocking game: the author's five variants and our small-board settings."""

import difflib
import re
from dataclasses import dataclass
from typing import Any

from rollwise.runtime.checks import bad

IDLE_THROWS = 200  # with no new token or mark: a simulated game is then stopped as a draw

_EXAMPLE = "diagonal,limit=13 or board=4x3,die=3,limit=2"
_SWITCHES = ("diagonal", "no-cross", "no-own", "bounce")
_RANGES = {"die": (2, 6), "limit": (1, 20), "tokens": (1, 64)}
_SIDES = (2, 8)


@dataclass(frozen=True)
class Rules:
    """The defaults are the standard game. `str(rules)` is its one canonical name."""

    width: int = 8
    height: int = 8
    die: int = 6
    limit: int = 6
    tokens: int = 32
    diagonal: bool = False
    no_cross: bool = False
    no_own: bool = False
    bounce: bool = False

    @classmethod
    def parse(cls, text: "str | Rules | None") -> "Rules":
        """Read names and settings joined by commas, such as `diagonal,limit=13`."""
        if isinstance(text, Rules):
            return text
        if text is None:
            return cls()
        if not isinstance(text, str):
            raise bad("rules", text, "they must be text", _EXAMPLE)
        chosen: dict[str, Any] = {}
        for part in filter(None, (part.strip() for part in text.split(","))):
            for name, value in _read(part).items():
                if chosen.setdefault(name, value) != value:
                    raise bad("rules", text, f"{part!r} contradicts an earlier setting", _EXAMPLE)
        return cls(**chosen)

    def __str__(self) -> str:
        standard = Rules()
        parts = (
            (f"board={self.width}x{self.height}", self.squares != standard.squares),
            (f"die={self.die}", self.die != standard.die),
            (f"limit={self.limit}", self.limit not in (standard.limit, 13)),
            (f"tokens={self.tokens}", self.tokens != standard.tokens),
            ("diagonal", self.diagonal),
            ("no-cross", self.no_cross),
            ("no-own", self.no_own),
            ("limit=13", self.limit == 13),  # one of the author's variants, so it stands with them
            ("bounce", self.bounce),
        )
        return ",".join(name for name, used in parts if used) or "standard"

    @property
    def squares(self) -> int:
        """How many squares the board has."""
        return self.width * self.height


def _read(part: str) -> dict[str, int | bool]:
    """The fields of `Rules` that one name or setting fixes."""
    name, equals, value = (piece.strip() for piece in part.lower().partition("="))
    if name in (*_SWITCHES, "standard"):
        if equals:
            raise bad("rule", part, f"{name} takes no value", _EXAMPLE)
        return {} if name == "standard" else {name.replace("-", "_"): True}
    if name == "board":
        sides = re.fullmatch(r"([0-9]) *[x\N{MULTIPLICATION SIGN}] *([0-9])", value)
        if not sides or not all(_SIDES[0] <= int(side) <= _SIDES[1] for side in sides.groups()):
            raise bad("rule", part, "a board is files by ranks, 2 to 8 each", "board=4x3")
        return {"width": int(sides[1]), "height": int(sides[2])}
    if name in _RANGES:
        low, high = _RANGES[name]
        if not re.fullmatch("[0-9]{1,3}", value) or not low <= int(value) <= high:
            cause = f"{name} is a whole number from {low} to {high}"
            raise bad("rule", part, cause, f"{name}={low + 1}")
        return {name: int(value)}
    known = [*_SWITCHES, "standard", "board", *_RANGES]
    nearest = difflib.get_close_matches(name[:40], known, n=1, cutoff=0)[0]
    cause = f"there is no such rule; the nearest is {nearest!r} (all: {', '.join(known)})"
    raise bad("rule", part, cause, _EXAMPLE)
