"""`rollwise blocking ...`"""

from typing import Any

from rollwise.cli import blocking_review, review, simulation
from rollwise.cli import blocking_text as text
from rollwise.cli.parser import Options, Parser, show
from rollwise.query import blocking


def register(parser: Parser) -> None:
    """Add the game's commands."""
    parser.example = "rollwise blocking best 3"
    _add_question(parser.command("best", "rank every legal move for a roll", _best))
    example = "rollwise blocking expect --rules board=3x3,die=2,limit=2 --exact"
    _add_question(
        parser.command("expect", "the chance of winning, before the roll", _expect, example)
    )

    example = "rollwise blocking perft 3"
    perft = parser.command("perft", "count the sequences of throws", _perft, example)
    perft.add_argument("throws", metavar="THROWS", help="how many throws, up to 8")
    _add_game(perft)

    example = "rollwise blocking simulate best greedy --games 2000 --seed 1"
    simulate = parser.command("simulate", "play two players against each other", _simulate, example)
    players = "random, greedy, best or package.module:function"
    simulate.add_argument("players", nargs="+", metavar="PLAYER", help=players)
    simulation.add_options(simulate)
    _add_game(simulate)
    simulate.add_argument("--time", metavar="SECONDS", help="what `best` has for each move")
    simulate.add_argument("--depth", metavar="THROWS", help="how far `best` searches (default 1)")

    example = "rollwise blocking review game.txt --depth 2"
    record = parser.command("review", "each move's loss and luck in a record", _review, example)
    review.add_file(record)
    _add_rules(record)
    record.add_argument("--depth", metavar="THROWS", help="how far to search (default 1)")
    record.add_argument("--exact", action="store_true", help="solve the game from its start")

    example = "rollwise blocking train --rules diagonal,no-own --seed 1"
    train = parser.command("train", "train the engine for a rule set by self-play", _train, example)
    _add_rules(train)
    train.add_argument("--positions", metavar="N", help="how many to learn from (default 5000000)")
    train.add_argument("--seed", metavar="S", help="of the dice and the first weights (default 0)")
    train.add_argument("--fresh", action="store_true", help="start from random weights")
    train.add_argument("--workers", metavar="N", help="threads to use (default: every core)")


def _add_rules(parser: Parser) -> None:
    parser.add_argument(
        "--rules",
        help="any of diagonal, no-cross, no-own, bounce, limit=N, board=WxH, die=F and tokens=S, "
        "joined by commas (default: standard)",
    )


def _add_game(parser: Parser) -> None:
    parser.add_argument(
        "--position", help="such as 7B/8/8/8/8/8/8/3X4_0-0_o_3 (default: the start)"
    )
    _add_rules(parser)


def _add_question(parser: Parser) -> None:
    parser.add_argument("roll", nargs="?", metavar="ROLL", help="the number on the die")
    _add_game(parser)
    parser.add_argument("--follow", action="store_true", help="ROLL is the opponent's roll")
    effort = parser.add_argument_group("how hard to think (one of these)")
    effort.add_argument("--time", metavar="SECONDS", help="the best in this time (default 1)")
    effort.add_argument("--depth", metavar="THROWS", help="search so many throws ahead, up to 8")
    effort.add_argument("--exact", action="store_true", help="solve, however long it takes")
    effort.add_argument("--rollout", metavar="GAMES", help="play out, and give each value's error")
    effort.add_argument("--seed", metavar="S", help="of the rollout's dice (default 0)")


def _given(options: Options, names: str) -> dict[str, Any]:
    return {name: value for name in names.split() if (value := getattr(options, name)) is not None}


_QUESTION = "roll position follow rules time depth exact rollout seed"


def _best(options: Options) -> None:
    show(blocking.best(**_given(options, _QUESTION)), options, text.best)


def _expect(options: Options) -> None:
    show(blocking.expect(**_given(options, _QUESTION)), options, text.expect)


def _perft(options: Options) -> None:
    answer = blocking.perft(**_given(options, "throws position rules"))
    start = blocking.Position.parse(options.position, options.rules)
    show(answer, options, lambda found: text.perft(found, start, options.throws))


def _review(options: Options) -> None:
    answer = blocking.review(review.read_file(options.file), **_given(options, "rules depth exact"))
    show(answer, options, blocking_review.review_text)


def _simulate(options: Options) -> None:
    settings = simulation.settings(options) | _given(options, "rules position time depth")
    show(blocking.simulate(*options.players, **settings), options, text.simulation)


def _train(options: Options) -> None:
    answer = blocking.train(**_given(options, "rules positions seed fresh workers"))
    show(answer, options, text.training)
