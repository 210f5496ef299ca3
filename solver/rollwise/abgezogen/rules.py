"""The rules, on a mask of filled boxes.

    bit   0  1  2  3  4  5      upper row, columns 1 to 6
    bit   6  7  8  9 10 11      lower row

The solvers count **points**, 0 to 5 a box: a number n earns n - 1 above and 6 - n below. A full
pad scores its points less 30. Swapping the rows and taking every number and column n to 7 - n
reverses the twelve bits and keeps the points: that is the pad's **mirror**.

A roll allows at most one number in a box, so given the roll, a move is its box.
"""

from collections.abc import Sequence

COLUMNS = 6
BOXES = 12
FULL = (1 << BOXES) - 1
MOST_POINTS = 5
TOP_SCORE = 30
SCORES = 2 * TOP_SCORE + 1
ROUNDS = 5
TOP_TOTAL = 3 * TOP_SCORE
TOTALS = 2 * TOP_TOTAL + 1
TIE = 1e-12  # moves this close are equal; for chances, relative to the best

Dice = tuple[int, int]
ROLLS: tuple[Dice, ...] = tuple((low, high) for low in range(1, 7) for high in range(low, 7))
WAYS = tuple(1 if low == high else 2 for low, high in ROLLS)  # of 36


def legal_moves(mask: int, dice: Dice) -> list[tuple[int, int]]:
    """Each box that may be written, with its number. The smaller die comes first in `dice`."""
    low, high = dice
    named = {low - 1: high, high - 1: low, low + 5: high, high + 5: low}
    moves = [move for move in named.items() if not mask >> move[0] & 1]
    return moves or [
        (box, low if box < COLUMNS else high) for box in range(BOXES) if not mask >> box & 1
    ]


def points_for(box: int, number: int) -> int:
    """What `number` earns in `box`."""
    return number - 1 if box < COLUMNS else 6 - number


def number_for(box: int, points: int) -> int:
    """The number that earns `points` in `box`."""
    return points + 1 if box < COLUMNS else 6 - points


def trimmed_total(rounds: Sequence[int]) -> int:
    """The sum without one highest and one lowest round."""
    return sum(sorted(rounds)[1:-1])


def tie_floor(best: float, chance: bool) -> float:
    """The least value that counts as equal to `best`."""
    return best * (1 - TIE) if chance else best - TIE
