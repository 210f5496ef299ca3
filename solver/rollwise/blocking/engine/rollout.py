"""Playing a position out many times, with the luck of the dice subtracted from each result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.blocking.engine.engine import engine_for
from rollwise.blocking.engine.games import new_games, play_on, x_results
from rollwise.blocking.engine.weights import Weights
from rollwise.blocking.position import Position
from rollwise.runtime.intervals import half_width
from rollwise.runtime.progress import Progress
from rollwise.runtime.threads import map_on_threads

_BATCH = 50
_ENDGAME_SQUARES = 8


class Estimate(NamedTuple):
    """A chance, and the half-width of its 95% interval."""

    value: float
    error: float


def play_depth(position: Position) -> int:
    """How deeply the players search in a rollout.

    Their mistakes bias the result, which no interval shows. In an endgame the intervals are
    narrow enough for that to matter, and the games short enough to afford a search.
    """
    return 2 if position._tokens_to_lay() <= _ENDGAME_SQUARES else 0


def roll_out(
    positions: Sequence[Position], weights: Weights, games: int, seed: int, depth: int
) -> list[Estimate]:
    """x's chance in each position. All meet the same dice, so their differences are sharper."""
    dice = np.random.default_rng(seed).integers(1 << 63, size=games)
    estimates = []
    with Progress(f"rolling out {games:,} games a move", games * len(positions)) as progress:
        for position in positions:
            results = results_of(position, weights, dice, depth, progress)
            error = min(half_width(results), 1.0) if games > 1 else 1.0
            estimates.append(Estimate(min(max(float(results.mean()), 0.0), 1.0), error))
    return estimates


def results_of(
    position: Position,
    weights: Weights,
    dice: NDArray[np.int64],
    depth: int,
    progress: Progress,
    subtract_luck: bool = True,
) -> NDArray[np.float64]:
    """x's result in the game of each seed in `dice`."""

    def play(start: int) -> NDArray[np.float64]:
        seeds = dice[start : start + _BATCH]
        games = new_games(position, seeds, seeds)
        games["players"], games["measures_luck"] = depth, subtract_luck
        with engine_for(position._rules, weights) as engine:
            play_on(engine.workspace, engine.workspace, games, 0)
        progress.advance(len(games))
        return x_results(games)

    return np.concatenate(map_on_threads(play, range(0, len(dice), _BATCH)))
