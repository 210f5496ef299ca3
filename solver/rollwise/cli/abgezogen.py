"""`rollwise abgezogen`: the commands and their options."""

from typing import Any

from rollwise.cli import review, simulation
from rollwise.cli.parser import Options, Parser, show


def register(parser: Parser) -> None:
    """Add the commands."""
    best = parser.command(
        "best",
        "rank every legal move for a roll",
        _best,
        "rollwise abgezogen best 3 5 --pad 6..4../.1...2 --rounds 12,9",
    )
    best.add_argument("dice", nargs="+", metavar="DIE", help="the two dice, in any order")
    _add_situation(best)
    expect = parser.command(
        "expect",
        "the value before the roll, and the distributions of the round and the total",
        _expect,
        "rollwise abgezogen expect --pad 6..4../.1...2 --rounds 12,9",
    )
    _add_situation(expect)
    simulate = parser.command(
        "simulate",
        "play matches between strategies, with the seats rotating over the same dice",
        _simulate,
        "rollwise abgezogen simulate greedy match --games 10000 --seed 7",
    )
    simulate.add_argument(
        "players",
        nargs="+",
        metavar="PLAYER",
        help="random, greedy, card, round, match, best, or your own package.module:function",
    )
    simulation.add_options(simulate)
    example = "rollwise abgezogen card --size 6"
    card = parser.command("card", "a rule to learn by heart, and its exact cost", _card, example)
    card.add_argument("--size", metavar="NUMBERS", help="print the card with so many numbers")
    card.add_argument("--solve", action="store_true", help="have CP-SAT choose the numbers afresh")
    example = "rollwise abgezogen review game.txt --goal round"
    record = parser.command("review", "each move's loss and luck in a record", _review, example)
    review.add_file(record)
    record.add_argument("--goal", help="round, match (the default), target or win")
    record.add_argument("--target", metavar="TOTAL", help="the total to reach")


def _add_situation(parser: Parser) -> None:
    parser.add_argument("--pad", help="upper row / lower row, with . for an empty box")
    parser.add_argument("--rounds", help="the scores of the finished rounds, such as 12,9,-3")
    parser.add_argument("--target", metavar="TOTAL", help="the total to reach")
    parser.add_argument(
        "--opponent",
        action="append",
        metavar="PAD[:ROUNDS]",
        help="once for each opponent, in the order in which they move after you",
    )
    parser.add_argument(
        "--goal",
        help="round, match, target or win; by default win with --opponent, target with --target,"
        " match with --rounds, and otherwise round",
    )


def _situation(options: Options) -> dict[str, Any]:
    shared = {name: getattr(options, name) for name in ("pad", "rounds", "target", "goal")}
    return shared | {"opponents": options.opponent}


def _best(options: Options) -> None:
    from rollwise.cli.abgezogen_text import best_text
    from rollwise.query import abgezogen

    show(abgezogen.best(" ".join(options.dice), **_situation(options)), options, best_text)


def _expect(options: Options) -> None:
    from rollwise.cli.abgezogen_text import expect_text
    from rollwise.query import abgezogen

    show(abgezogen.expect(**_situation(options)), options, expect_text)


def _card(options: Options) -> None:
    from rollwise.cli.abgezogen_card import card_text
    from rollwise.query import abgezogen

    show(abgezogen.card(size=options.size, solve=options.solve), options, card_text)


def _review(options: Options) -> None:
    from rollwise.cli.abgezogen_review import review_text
    from rollwise.query import abgezogen

    record = review.read_file(options.file)
    show(abgezogen.review(record, goal=options.goal, target=options.target), options, review_text)


def _simulate(options: Options) -> None:
    from rollwise.cli.abgezogen_text import simulation_text
    from rollwise.query import abgezogen

    answer = abgezogen.simulate(options.players, **simulation.settings(options))
    show(answer, options, simulation_text)
