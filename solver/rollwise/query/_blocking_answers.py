"""The answers of `rollwise.query.blocking`."""

from dataclasses import dataclass

from rollwise.runtime.answer import Answer, optional


@dataclass(frozen=True)
class RankedMove(Answer):
    """A legal move, the mover's chance after it, and the position that it leads to."""

    move: str
    value: float
    loss: float
    best: bool
    position: str
    error: float | None = optional()  # of a rollout: the half-width of the 95% interval


@dataclass(frozen=True)
class Roll(Answer):
    """The best move for one roll."""

    roll: int
    move: str
    value: float


@dataclass(frozen=True, kw_only=True)
class _Valuation(Answer):
    player: str  # who moves next, and whose chance every value is
    role: str  # "roller" or "follower"
    rules: str
    position: str
    maximises: str
    exact: bool
    method: str
    value: float
    error: float | None = optional()  # of a rollout
    depth: int | None = optional()  # whole throws searched beyond the current one
    evaluator: str | None = optional()  # the weights behind an estimate
    games: int | None = optional()  # of a rollout, for each move
    seed: int | None = optional()
    winner: str | None = optional()  # of a finished game
    roll: int | None = optional()  # the number to move by, once it is known


@dataclass(frozen=True, kw_only=True)
class Best(_Valuation):
    """Every legal move, best first."""

    moves: tuple[RankedMove, ...]


@dataclass(frozen=True, kw_only=True)
class Expect(_Valuation):
    """The chance of the player who moves next. A rollout from before the roll lists no rolls."""

    rolls: tuple[Roll, ...]


@dataclass(frozen=True)
class Perft(Answer):
    """How many sequences of throws there are."""

    count: int
