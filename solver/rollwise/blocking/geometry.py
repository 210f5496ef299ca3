"""Squares, routes and symmetries of the board.

Every board, whatever its size, lies in the low corner of one 64-bit layout:

    8 | 56 57 58 59 60 61 62 63
    . |  .  .  .  .  .  .  .  .
    2 |  8  9 10 11 12 13 14 15
    1 |  0  1  2  3  4  5  6  7
      +------------------------
         a  b  c  d  e  f  g  h
"""

import functools
from typing import NamedTuple

from rollwise.blocking.rules import Rules

# Steps in files and ranks. The last four are the diagonals.
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1))


class Route(NamedTuple):
    """One way to move. An opponent's token on any square of `crossed` closes it."""

    landing: int
    crossed: int  # a bitboard; empty except under `no-cross`


def square_name(square: int) -> str:
    """`d1` for square 3."""
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"


def squares(rules: Rules) -> list[int]:
    """The board's squares, from a1 along each rank."""
    return [8 * rank + file for rank in range(rules.height) for file in range(rules.width)]


def board_mask(rules: Rules) -> int:
    """The bitboard of all the board's squares."""
    return sum(1 << square for square in squares(rules))


def signed(bitboard: int) -> int:
    """The same 64 bits as an int64, the one type that kernels use for bitboards."""
    return bitboard - (1 << 64) if bitboard >> 63 else bitboard


@functools.lru_cache(maxsize=1 << 14)
def routes(rules: Rules, square: int, number: int) -> tuple[Route, ...]:
    """The distinct routes of `number` steps from `square` on an empty board: at most eight."""
    directions = DIRECTIONS if rules.diagonal else DIRECTIONS[:4]
    walked = (walk(rules, square, number, *direction) for direction in directions)
    return tuple(sorted({route for route in walked if route}))


def symmetries(rules: Rules) -> list[tuple[int, ...]]:
    """Where each symmetry takes each of the 64 squares; the identity comes first."""
    maps = []
    for transpose in (False, True) if rules.width == rules.height else (False,):
        for flip_ranks in (False, True):
            for flip_files in (False, True):
                image = list(range(64))
                for square in squares(rules):
                    rank, file = divmod(square, 8)
                    file = rules.width - 1 - file if flip_files else file
                    rank = rules.height - 1 - rank if flip_ranks else rank
                    image[square] = 8 * file + rank if transpose else 8 * rank + file
                maps.append(tuple(image))
    return maps


def walk(rules: Rules, square: int, number: int, across: int, up: int) -> Route | None:
    """The route that sets out in one direction, if there is one."""
    rank, file = divmod(square, 8)
    path = []
    for _ in range(number):
        if rules.bounce and not _on_board(rules, file + across, rank + up):
            across, up = -across, -up
        file, rank = file + across, rank + up
        if not _on_board(rules, file, rank):
            return None
        path.append(8 * rank + file)
    return Route(path[-1], sum(1 << step for step in set(path[:-1])) if rules.no_cross else 0)


def _on_board(rules: Rules, file: int, rank: int) -> bool:
    return 0 <= file < rules.width and 0 <= rank < rules.height
