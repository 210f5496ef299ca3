import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwise.blocking.position import Position
from rollwise.errors import InputError
from tests.blocking import naive

SMALL = "board=3x2,die=2,limit=2,tokens=2"


def test_the_first_throw_is_written_as_documented():
    start = Position.parse()
    rolled = start.play("d1", 3)
    assert str(start) == "7B/8/8/8/8/8/8/A7 0-0 x"
    assert str(rolled) == "7B/8/8/8/8/8/8/3X4 0-0 o 3"
    assert str(rolled.play("H5")) == "8/8/8/7O/8/8/8/3X4 0-0 o"


def test_an_underscore_stands_for_a_space():
    assert str(Position.parse("2B/A2_1-0_o_2", SMALL)) == "2B/A2 1-0 o 2"


@given(st.randoms(use_true_random=True))
def test_a_position_reads_back(chance):
    rules = naive.random_rules(chance, most_marks=20)
    position = naive.random_position(chance, rules)
    assert Position.parse(str(position), str(rules)) == position


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2B/A2 0-0", "it needs a board"),
        ("2B/3/A2 0-0 x", "3 ranks"),
        ("3B/A2 0-0 x", "rank 2 has 4 squares"),
        ("2B/A?1 0-0 x", "is none of"),
        ("2B/3 0-0 x", "x has 0 pieces"),
        ("1OB/A2 0-0 x", "o has 2 pieces"),
        ("xxB/X2 0-0 x", "x has 3 tokens"),
        ("2B/A2 3-0 x", "more than the limit"),
        ("2B/A2 2-2 x", "both players"),
        ("2B/A2 0:0 x", "marks are written"),
        ("2B/A2 0-0 y", "x or o"),
        ("2B/A2 0-0 x 3", "not on the die"),
        ("2B/A2 0-0 x 0", "not on the die"),
        (5, "must be text"),
    ],
)
def test_a_refused_position_is_quoted_with_its_cause_and_an_example(text, cause):
    with pytest.raises(InputError) as refusal:
        Position.parse(text, SMALL)
    for part in (f"'{text}'", cause, "Example: 2B/A2 0-0 x"):
        assert part in str(refusal.value)


@given(st.text("xoXOAB0123/ -_", max_size=16))
def test_any_text_is_read_or_refused_with_our_error(text):
    try:
        position = Position.parse(text, SMALL)
    except InputError as error:
        assert "Example" in str(error)
    else:
        assert Position.parse(str(position), SMALL) == position
