"""The answers of `blocking.simulate` and `blocking.train`, made from the games' outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwise.arena.statistics import PlayerShare, SeatShare, mean_and_error, share
from rollwise.blocking.position import Position
from rollwise.runtime.answer import Answer


@dataclass(frozen=True)
class Length(Answer):
    """The share of the games that lasted so many throws."""

    throws: int
    p: float


@dataclass(frozen=True)
class Throws(Answer):
    """How long the games lasted. `error` is the mean's 95% half-width, given games enough."""

    mean: float
    error: float | None
    sd: float
    distribution: tuple[Length, ...]


@dataclass(frozen=True)
class FinalMarks(Answer):
    """The share of the games that ended on these marks."""

    x: int
    o: int
    p: float


@dataclass(frozen=True)
class Simulation(Answer):
    """A run of games. Seat 1 is whoever moves next in `position`."""

    games: int
    stopped: int  # games cut off after 200 throws without a new token or mark, scored one half
    players: tuple[PlayerShare, ...]
    seats: tuple[SeatShare, ...]
    throws: Throws
    marks: tuple[FinalMarks, ...]
    out_of_tokens: int  # games in which a player laid the last token of the supply
    rules: str
    position: str
    seed: int
    exact: bool = False


@dataclass(frozen=True)
class Training(Answer):
    """Weights just trained, and their share against the shipped ones at depth 0."""

    rules: str
    path: str
    positions: int
    seed: int
    games: int
    share: float
    error: float


def summarise(
    outcomes: NDArray[Any], names: Sequence[str], start: Position, seed: int
) -> Simulation:
    """The answer for the outcomes of `arena.blocking_games.play`."""
    games, results, throws = len(outcomes), outcomes["result"], outcomes["throws"]
    first, error = share(results, 2)
    seat, seat_error = share(np.where(np.arange(games) % 2, 1 - results, results), 2)
    lengths = zip(*np.unique(throws, return_counts=True), strict=True)
    marks = np.bincount(outcomes["marks"] @ np.array([32, 1]))
    return Simulation(
        games=games,
        stopped=int(outcomes["stopped"].sum()),
        players=(PlayerShare(names[0], first, error), PlayerShare(names[1], 1 - first, error)),
        seats=(SeatShare(1, seat, seat_error), SeatShare(2, 1 - seat, seat_error)),
        throws=Throws(
            *mean_and_error(throws, 2),
            float(throws.std()),
            tuple(Length(int(length), int(count) / games) for length, count in lengths),
        ),
        marks=tuple(
            FinalMarks(*divmod(pair, 32), count / games)
            for pair, count in enumerate(marks.tolist())
            if count
        ),
        out_of_tokens=int(outcomes["ran_out"].sum()),
        rules=start.rules,
        position=str(start),
        seed=seed,
    )
