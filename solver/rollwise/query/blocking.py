"""Questions about the blocking game.

    >>> from rollwise.query import blocking
    >>> blocking.perft(2).count
    720

Options may be Python values or text as on the command line. Bad input raises a
`rollwise.errors.RollwiseError`, which is a `ValueError`.
"""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from rollwise.analysis.blocking_advice import Advice, Effort, advise
from rollwise.blocking.position import Position
from rollwise.blocking.rules import Rules
from rollwise.query._blocking_answers import Best, Expect, Perft, RankedMove, Roll
from rollwise.query._blocking_review import Review, ReviewedMove, ReviewedPlayer, review
from rollwise.query._blocking_simulation import Simulation, Training, summarise
from rollwise.query._review import Threshold
from rollwise.runtime.checks import bad, limited, whole

__all__ = [
    "Best",
    "Expect",
    "Perft",
    "Position",
    "RankedMove",
    "Review",
    "ReviewedMove",
    "ReviewedPlayer",
    "Roll",
    "Simulation",
    "Threshold",
    "Training",
    "best",
    "expect",
    "perft",
    "review",
    "simulate",
    "table",
    "train",
]

_Whole = int | str
_Player = str | Callable[[Position, int], str]
_PERFT_LIMIT = 8
_PLAYERS = ("random", "greedy", "best")


def best(
    roll: _Whole | None = None,
    *,
    position: Position | str | None = None,
    follow: bool = False,
    rules: str | None = None,
    time: float | str | None = None,
    depth: _Whole | None = None,
    exact: bool = False,
    rollout: _Whole | None = None,
    seed: _Whole | None = None,
) -> Best:
    """Every legal move for `roll`, best first, with the mover's chance of winning.

    `follow` says that `roll` is the opponent's. Give at most one of `time` (seconds; the default
    is 1), `depth` (throws), `exact` and `rollout` (games, with an optional `seed`).
    """
    effort = Effort.checked(time, depth, exact, rollout, seed)
    here = _read(position, rules, roll, follow)
    number = None if here.winner and roll is None else here._steps(roll)
    advice = advise(here, number, effort)
    moves = []
    for move, value, error in advice.ranked.get(number or 0, ()):
        loss = advice.value - value
        moves.append(RankedMove(move, value, loss, not loss, str(here.play(move, number)), error))
    return Best(moves=tuple(moves), roll=number, **_understood(here, effort, advice))


def expect(
    roll: _Whole | None = None,
    *,
    position: Position | str | None = None,
    follow: bool = False,
    rules: str | None = None,
    time: float | str | None = None,
    depth: _Whole | None = None,
    exact: bool = False,
    rollout: _Whole | None = None,
    seed: _Whole | None = None,
) -> Expect:
    """The chance of the player who moves next: before the roll, or about to follow.

    The options are those of `best`. Given a `roll`, it is the chance after that roll.
    """
    effort = Effort.checked(time, depth, exact, rollout, seed)
    here = _read(position, rules, roll, follow)
    number = here.number if roll is None else here._steps(roll)
    advice = advise(here, number, effort)
    rolls = [Roll(face, moves[0].move, moves[0].value) for face, moves in advice.ranked.items()]
    return Expect(rolls=tuple(rolls), roll=number, **_understood(here, effort, advice))


def perft(
    throws: _Whole, *, position: Position | str | None = None, rules: str | None = None
) -> Perft:
    """How many sequences of so many throws there are. A pending follow counts as the first."""
    count = limited("number of throws for perft", throws, 0, _PERFT_LIMIT, "3")
    start = Position.parse(position, rules)
    from rollwise.blocking.perft import perft as count_sequences

    return Perft(count_sequences(start, count))


def table(rules: str) -> dict[str, Any]:
    """A small game solved whole, as columns that `pandas.DataFrame` accepts."""
    from rollwise.analysis.blocking_columns import columns

    return columns(Rules.parse(rules))


def simulate(
    *players: _Player | Sequence[_Player],
    games: _Whole | None = None,
    seed: _Whole | None = None,
    workers: _Whole | None = None,
    scheduler: str | None = None,
    rules: str | None = None,
    position: Position | str | None = None,
    time: float | str | None = None,
    depth: _Whole | None = None,
) -> Simulation:
    """Play two players against each other, each pair of games on the same dice with seats swapped.

    A player is `"random"`, `"greedy"`, `"best"` (the engine, at `depth` 1 unless told otherwise),
    a `function(position, roll) -> move`, or such a function's `"package.module:function"`.
    """
    from rollwise.arena import own_players, runner

    chosen = [own_players.resolve(player, _PLAYERS) for player in own_players.listed(players)]
    names = [own_players.name_of(player) for player in chosen]
    if len(chosen) != 2:
        raise bad("players", " ".join(names), "the blocking game needs two", "best greedy")
    effort = Effort.checked(time, depth, default=Effort(depth=1))
    start, plan = (
        Position.parse(position, rules),
        runner.Plan.checked(games, seed, workers, scheduler),
    )
    from rollwise.arena.blocking_games import engine_player, play

    first, second = (engine_player(start, effort) if each == "best" else each for each in chosen)
    return summarise(play(first, second, start, plan), names, start, plan.seed)


def train(
    rules: str | None = None,
    *,
    positions: _Whole = 5_000_000,
    seed: _Whole = 0,
    fresh: bool = False,
    workers: _Whole | None = None,
) -> Training:
    """Train weights for `rules` by self-play. The engine uses them from then on.

    Training starts from the shipped weights, or from random ones if `fresh`. The same call goes
    on from its last checkpoint if it was stopped.
    """
    from rollwise.arena.runner import Plan

    chosen, plan = Rules.parse(rules), Plan.checked(2000, seed, workers, None)
    count = whole("number of positions", positions, 1, 10**12, "5000000")
    from rollwise.arena.training import train_own

    path, share, error = train_own(chosen, count, fresh, plan)
    return Training(str(chosen), str(path), count, plan.seed, plan.games, share, error)


def _read(
    position: Position | str | None, rules: str | None, roll: object, follow: bool
) -> Position:
    here = Position.parse(position, rules)
    if follow not in (True, False, None):
        raise bad("follow", follow, "it is true or false", "follow=True")
    if not follow or here.number or here.winner:
        return here
    if roll is None:
        raise bad("roll", "", "to follow, the opponent's roll is needed", "3 --follow")
    return dataclasses.replace(here, number=here._steps(roll))


def _understood(here: Position, effort: Effort, advice: Advice) -> dict[str, Any]:
    """What every answer says of its question, its method and its value."""
    rolled = advice.error is not None
    return {
        "player": here.player,
        "role": here.role,
        "rules": here.rules,
        "position": str(here),
        "maximises": f"{here.player}'s chance of winning, where a draw counts half",
        "exact": advice.exact,
        "method": advice.method,
        "value": advice.value,
        "error": advice.error,
        "depth": advice.depth,
        "evaluator": advice.evaluator,
        "games": effort.rollout if rolled else None,
        "seed": effort.seed if rolled else None,
        "winner": here.winner,
    }
