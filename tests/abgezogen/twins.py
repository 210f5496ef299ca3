"""Slow, obvious solvers that share no code with the product.

A pad here is a frozenset of empty boxes such as ("U", 3), with a running score beside it.
"""

import functools
import itertools
from collections import Counter
from fractions import Fraction

from hypothesis import strategies as st

BOXES = [(row, column) for row in "UL" for column in range(1, 7)]
ROLLS = Counter(tuple(sorted(dice)) for dice in itertools.product(range(1, 7), repeat=2))

dice = st.tuples(st.integers(1, 6), st.integers(1, 6))
scores = st.integers(-30, 30)


@st.composite
def pads(draw, fewest=0, most=12):
    """The notation of a pad with `fewest` to `most` empty boxes."""
    empty = draw(st.permutations(range(12)))[: draw(st.integers(fewest, most))]
    boxes = ["." if box in empty else str(draw(st.integers(1, 6))) for box in range(12)]
    return "".join(boxes[:6]) + "/" + "".join(boxes[6:])


def read(text):
    """The empty boxes and the score."""
    written = dict(zip(BOXES, text.replace("/", ""), strict=True))
    score = sum(signed(box, int(n)) for box, n in written.items() if n != ".")
    return frozenset(box for box, n in written.items() if n == "."), score


def signed(box, number):
    return number if box[0] == "U" else -number


def name(box, number):
    return f"{box[0]}{box[1]}={number}"


def moves(empty, dice):
    """The legal (box, number) pairs."""
    named = {
        ((row, column), number)
        for column, number in (dice, dice[::-1])
        for row in "UL"
        if (row, column) in empty
    }
    return named or {(box, min(dice) if box[0] == "U" else max(dice)) for box in empty}


@functools.cache
def round_value(empty):
    """What the empty boxes add to the score under best play, as a fraction."""
    if not empty:
        return Fraction(0)
    return sum(ways * max(round_moves(empty, roll).values()) for roll, ways in ROLLS.items()) / 36


@functools.cache
def round_moves(empty, dice):
    return {move: round_value(empty - {move[0]}) + signed(*move) for move in moves(empty, dice)}


def in_order(empty, dice):
    """The moves in the order that settles ties."""
    values = round_moves(empty, dice)
    return sorted(values, key=lambda move: (-values[move], BOXES.index(move[0])))


class Solver:
    """The rest of one round, played for `utility(score)`."""

    def __init__(self, utility, chance=False):
        self.utility, self.chance = utility, chance
        self.value = functools.cache(self.value)
        self.distribution = functools.cache(self.distribution)

    def moves(self, empty, score, dice):
        return {
            move: self.value(empty - {move[0]}, score + signed(*move))
            for move in in_order(empty, dice)
        }

    def value(self, empty, score):
        if not empty:
            return self.utility(score)
        best = (ways * max(self.moves(empty, score, roll).values()) for roll, ways in ROLLS.items())
        return sum(best) / 36

    def distribution(self, empty, score):
        if not empty:
            return {score: 1}
        result = Counter()
        for roll, ways in ROLLS.items():
            values = self.moves(empty, score, roll)
            best = max(values.values())
            slack = 1e-12 * (best if self.chance else 1)
            move = next(move for move, value in values.items() if value >= best - slack)
            for final, p in self.distribution(empty - {move[0]}, score + signed(*move)).items():
                result[final] += p * ways / 36
        return result


def total(rounds):
    return sum(rounds) - max(rounds) - min(rounds)


def duel_moves(mine, theirs, my_rounds, their_rounds, dice):
    """The mover's share after each move, when both play the fifth round to win."""

    @functools.cache
    def share(mover, other):
        (empty, score, rounds), (waiting, their_score, their_rounds) = mover, other
        if not empty and not waiting:
            lead = total([*rounds, score]) - total([*their_rounds, their_score])
            return 0.5 if lead == 0 else float(lead > 0)
        best = (ways * max(after(mover, other, roll).values()) for roll, ways in ROLLS.items())
        return sum(best) / 36

    def after(mover, other, roll):
        empty, score, rounds = mover
        return {
            name(*move): 1 - share(other, (empty - {move[0]}, score + signed(*move), rounds))
            for move in moves(empty, roll)
        }

    return after((*read(mine), tuple(my_rounds)), (*read(theirs), tuple(their_rounds)), dice)
