"""The scratch arrays of one thread, for the pattern and the layer in hand.

Each side has *places*: the squares where its piece may stand, then those where it can lay a
token. A matrix has a row for each of one side's places and a lane for each of the other's, padded
to whole vectors, so that one move is tried for eight squares of the other piece at once.

`moves[side, k]` is a move: the row that it leads to, and the lanes in which it is legal, while the
other piece stands and just after that one has laid a token. Rows after the places mean "blocked".

    rows:  | stands ... pad | lays ... pad | blocked where it stands ... |

`spans[side, 2 * (face * stands + row)]` and the next two entries bound the moves that stay in the
layer and then those that leave it.
"""

import mmap
from typing import NamedTuple

import numpy as np

from rollwise.blocking.exact.patterns import new_images
from rollwise.blocking.exact.values import Floats, Integers

# Columns of `sides[side]`. SAFE and SECURE are masks of rows: see pattern_moves.py.
STAND_COUNT, STAND_WIDTH, LAY_COUNT, LAY_WIDTH, SAFE, SECURE = range(6)
SQUARES = 6  # the square of each place, by row
ROWS = SQUARES + 128  # the row of each square, as a place to stand and as one to lay a token

NO_MOVE = -2.0  # worse than every edge
HISTORY = 16  # sweeps that the extrapolation remembers
KRYLOV = 128  # steps of one linear solve

# Offsets into `grid`. A plane holds a matrix; the odd size keeps planes apart in the CPU's cache.
PLANE = 64 * 64 + 72
EDGES = 0  # by roller: the edges of the layer
FINE = 2 * PLANE  # from an edge to its second float, in polish.py
DIVISORS = EDGES + 4 * PLANE  # by roller: the die's faces, or infinity where an edge is held at 0
FOLLOWER_EXITS = DIVISORS + 2 * PLANE  # by side and face: the best move that leaves the layer
ROLLER_EXITS = FOLLOWER_EXITS + 12 * PLANE
MOVED = ROLLER_EXITS + 12 * PLANE  # by roller and face, 3 planes each: the edge after each move
SOURCE = MOVED + 36 * PLANE  # 3 planes: edges gathered from later layers
FOLLOWED = SOURCE + 3 * PLANE
STAYING = FOLLOWED + PLANE  # by roller: the chance that play is still in the layer
GUESS = STAYING + 2 * PLANE
LAST_STEP = GUESS + PLANE
LAST_RESULT = LAST_STEP + PLANE
STEPS = LAST_RESULT + PLANE
RESULTS = STEPS + HISTORY * PLANE
REPLIES = RESULTS + HISTORY * PLANE  # this and the rest are for polish.py
COARSE_SUMS = REPLIES + 3 * PLANE
RESIDUALS = COARSE_SUMS + 2 * PLANE
CHANGES = RESIDUALS + 2 * PLANE
HESSENBERG = CHANGES + 2 * PLANE
BASIS = HESSENBERG + 5 * PLANE
_END = BASIS + KRYLOV * PLANE


class Workspace(NamedTuple):
    """In the order in which the solving kernel takes them."""

    grid: Floats
    sides: Integers
    moves: Integers
    spans: Integers
    links: Integers  # [roller, row, lane]: where an edge lies, and the size of its layer
    choices: Integers  # by cell and face: the cell that a throw leads to
    images: Integers


def new_workspace() -> Workspace:
    """A workspace whose grid begins on a page, and takes memory only where it is used."""
    return Workspace(
        np.frombuffer(mmap.mmap(-1, 8 * _END, access=mmap.ACCESS_COPY)),
        np.zeros((2, ROWS + 128), np.int64),
        np.empty((2, 64 * 6 * 9, 3), np.int64),
        np.empty((2, 2 * 64 * 6 + 1), np.int64),
        np.empty((2, 128 * 128, 2), np.int64),
        np.empty(13 * PLANE, np.int64),
        new_images(),
    )
