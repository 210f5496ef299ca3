"""A player's pad and a move, as users' own code meets them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from rollwise.abgezogen.notation import EMPTY_PAD, read_dice, read_move, read_pad
from rollwise.abgezogen.rules import BOXES, COLUMNS, FULL, Dice, legal_moves, points_for
from rollwise.errors import IllegalMoveError
from rollwise.runtime.checks import explain


class Move(str):
    """A move's notation, such as `U3=5`. It is text, with its three parts as attributes."""

    __slots__ = ()

    def __new__(cls, text: str) -> "Move":
        box, number = read_move(text)
        return super().__new__(cls, f"{'UL'[box // COLUMNS]}{box % COLUMNS + 1}={number}")

    @property
    def row(self) -> str:
        """`U` for the upper row, `L` for the lower."""
        return self[0]

    @property
    def column(self) -> int:
        """The column, from 1 to 6."""
        return int(self[1])

    @property
    def number(self) -> int:
        """The number written."""
        return int(self[3])


@functools.cache
def move_at(box: int, number: int) -> Move:
    """The move that writes `number` in `box`."""
    return Move(f"{'UL'[box // COLUMNS]}{box % COLUMNS + 1}={number}")


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Pad:
    """Twelve boxes. `Pad()` is empty, and `str(pad)` is the notation, such as `6..4../.1...2`."""

    _text: str
    _mask: int
    _points: int

    def __init__(self, text: str = EMPTY_PAD) -> None:
        plain = read_pad(text)
        upper, lower = _row(plain[:COLUMNS], 0), _row(plain[-COLUMNS:], COLUMNS)
        object.__setattr__(self, "_text", plain)
        object.__setattr__(self, "_mask", upper[0] | lower[0])
        object.__setattr__(self, "_points", upper[1] + lower[1])

    @classmethod
    def parse(cls, text: str) -> "Pad":
        """The pad that `text` describes, in plain notation or as people type it."""
        return cls(text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Pad({self._text!r})"

    @property
    def upper(self) -> tuple[int | None, ...]:
        """The upper row from column 1 to 6, with None for an empty box."""
        return tuple(None if box == "." else int(box) for box in self._text[:COLUMNS])

    @property
    def lower(self) -> tuple[int | None, ...]:
        """The lower row, likewise."""
        return tuple(None if box == "." else int(box) for box in self._text[-COLUMNS:])

    @property
    def score(self) -> int:
        """The upper row's sum less the lower row's, so far."""
        lower = (self._mask >> COLUMNS).bit_count()
        return self._points + (self.filled - lower) - 6 * lower

    @property
    def filled(self) -> int:
        """How many boxes are written."""
        return self._mask.bit_count()

    @property
    def is_full(self) -> bool:
        """Whether the round is over for this player."""
        return self._mask == FULL

    def moves(self, dice: Sequence[int] | str) -> tuple[Move, ...]:
        """The legal moves for a roll: the upper row first, then by column."""
        return tuple(move_at(*move) for move in sorted(legal_moves(self._mask, read_dice(dice))))

    def play(self, move: str, dice: Sequence[int] | str | None = None) -> "Pad":
        """The pad after `move`. Its box must be empty and, given `dice`, the roll must allow it."""
        box, number = read_move(move)
        roll = None if dice is None else read_dice(dice)
        allowed = roll is None or (box, number) in legal_moves(self._mask, roll)
        if self._mask >> box & 1 or not allowed:
            raise IllegalMoveError(self._refusal(move, box, roll))
        return Pad(self._text_after(box, number))

    def _text_after(self, box: int, number: int) -> str:
        at = box + (box >= COLUMNS)
        return f"{self._text[:at]}{number}{self._text[at + 1 :]}"

    def _refusal(self, move: str, box: int, roll: Dice | None) -> str:
        if self.is_full:
            return explain("move", move, f"the pad {self} is full", "U3=5 on an empty pad")
        cause = f"that box of {self} is filled"
        if roll is None:
            empty = next(each for each in range(BOXES) if not self._mask >> each & 1)
            return explain("move", move, cause, move_at(empty, 3))
        legal = self.moves(roll)
        allows = f"dice {roll[0]} and {roll[1]} allow only {', '.join(legal)}"
        cause = f"{cause}, and {allows}" if self._mask >> box & 1 else f"on {self}, {allows}"
        return explain("move", move, cause, legal[0])


@functools.lru_cache(maxsize=1 << 14)
def _row(text: str, first_box: int) -> tuple[int, int]:
    """A row's share of the mask and of the points."""
    mask = points = 0
    for box, number in enumerate(text, first_box):
        if number != ".":
            mask |= 1 << box
            points += points_for(box, int(number))
    return mask, points
