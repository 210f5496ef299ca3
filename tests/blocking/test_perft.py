import random

import pytest

from rollwise.blocking.perft import perft
from rollwise.blocking.position import Position
from tests.blocking import naive


def test_the_known_counts_from_the_start():
    assert [perft(Position.parse(), throws) for throws in range(5)] == [1, 24, 720, 23200, 775158]


@pytest.mark.parametrize(
    ("rules", "count"),
    [("diagonal", 52560202), ("no-cross", 737534), ("no-own", 550258), ("bounce", 5118072)],
)
def test_the_known_counts_of_the_variants(rules, count):
    assert perft(Position.parse(None, rules), 4) == count


def test_counts_are_those_of_the_naive_rules():
    deep = 0
    for seed in range(50):
        chance = random.Random(seed)
        rules = naive.random_rules(chance, chance.choice((9, 64)))
        position, throws = naive.random_position(chance, rules), 0
        while throws < 8 and perft(position, throws + 1) < 2000:
            throws += 1
        counted = naive.perft(naive.read(str(position)), rules, throws)
        assert perft(position, throws) == counted, repr(position)
        deep += throws > 2
    assert deep > 20


def test_a_finished_game_counts_once():
    assert perft(Position.parse("7B/8/8/8/8/8/8/A7 6-0 o"), 8) == 1
