"""What the `simulate` commands of both games share."""

from typing import Any

from rollwise.cli.parser import Options, Parser


def add_options(parser: Parser) -> None:
    """How many games, from which seed, and where."""
    parser.add_argument("--games", metavar="N", help="how many to play (default 1000)")
    parser.add_argument("--seed", metavar="S", help="repeats a run (default: a fresh one, shown)")
    parser.add_argument("--workers", metavar="N", help="threads to use (default: every core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")


def settings(options: Options) -> dict[str, Any]:
    """Those options, as the keyword arguments of `simulate`."""
    return {name: getattr(options, name) for name in ("games", "seed", "workers", "scheduler")}
