import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollwise.blocking.position import Position
from rollwise.errors import IllegalMoveError, InputError
from tests.blocking import naive


def moves(text, rules, roll):
    return set(Position.parse(text, rules).moves(roll))


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_moves_and_their_results_are_those_of_the_naive_rules(chance):
    rules = naive.random_rules(chance)
    position = naive.random_position(chance, rules)
    state = naive.read(str(position))
    for roll in naive.rolls(state, rules):
        played = {move: naive.read(str(position.play(move, roll))) for move in position.moves(roll)}
        assert played == naive.moves(state, rules, roll)


def test_a_move_passes_over_anything_but_lands_on_nothing_of_the_opponents():
    assert moves("5/oBAo1 0-0 x", "board=5x2", 2) == {"e1"}
    assert moves("5/oBAo1 0-0 x", "board=5x2", 1) == {"c2"}


def test_under_no_cross_only_a_token_stops_a_move():
    assert moves("5/1BAo1 0-0 x", "board=5x2,no-cross", 2) == {"a1"}


def test_a_six_from_f1_bounces_to_d1():
    assert "d1" in moves("7B/8/8/8/8/8/8/5A2 0-0 x", "bounce", 6)


def test_a_bounce_may_return_to_its_square_but_under_no_own_only_if_that_is_bare():
    assert moves("1B/X1 0-0 x", "board=2x2,bounce", 2) == {"a1"}
    assert moves("1B/A1 0-0 x", "board=2x2,bounce,no-own", 2) == {"a1"}
    assert moves("1B/X1 0-0 x", "board=2x2,bounce,no-own", 2) == {"-"}


def test_a_player_out_of_tokens_moves_and_leaves_none():
    assert (
        str(Position.parse("2B/X2 0-0 x", "board=3x2,tokens=1").play("b1", 1)) == "2B/xA1 0-0 o 1"
    )


def test_the_follower_moves_after_a_blocked_roller_unless_that_mark_loses():
    assert str(Position.parse("1B/A1 0-0 x", "board=2x2").play("-", 5)) == "1B/A1 1-0 o 5"
    lost = Position.parse("1B/A1 5-0 x", "board=2x2").play("-", 5)
    assert (str(lost), lost.winner, lost.moves()) == ("1B/A1 6-0 o", "o", ())


def test_a_player_with_a_move_must_make_one():
    with pytest.raises(IllegalMoveError, match="can only reach d1, a4"):
        Position.parse().play("-", 3)


@pytest.mark.parametrize("roll", [None, 0, 4, 1.5, True, "one"])
def test_a_roll_must_be_on_the_die(roll):
    with pytest.raises(InputError, match="roll"):
        Position.parse(None, "die=3").moves(roll)


def test_a_follower_takes_only_the_rollers_number():
    with pytest.raises(InputError, match="follows with 3"):
        Position.parse().play("d1", 3).moves(2)
