"""The plain way to solve a small blocking game: one thread, a hash table, value iteration.

A position is one number: x's and o's tokens (16 bits each), squares and marks (4 bits each), and
who rolls. It knows the standard moves on up to 16 squares.
"""

import numba
import numpy as np

_SLOTS = 1 << 23


@numba.njit
def _slot(keys, key):
    slot = (key * 0x2545F4914F6CDD1D >> 40) & (_SLOTS - 1)
    while keys[slot] >= 0 and keys[slot] != key:
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


@numba.njit
def _moves(key, side, roll, width, height, found):
    """Put the positions after each move into `found`, and return how many there are."""
    piece, other = key >> 32 + 4 * side & 15, key >> 36 - 4 * side & 15
    count = 0
    for across, up in ((roll, 0), (-roll, 0), (0, roll), (0, -roll)):
        file, rank = piece % width + across, piece // width + up
        to = rank * width + file
        if (
            0 <= file < width
            and 0 <= rank < height
            and to != other
            and not key >> 16 - 16 * side + to & 1
        ):
            found[count] = (key | 1 << 16 * side + to) + (to - piece << 32 + 4 * side)
            count += 1
    if not count:
        found[0] = key + (1 << 40 + 4 * side)
    return max(count, 1)


@numba.njit
def value_iteration(width, height, die, limit):
    """x's chance from the start, and the count of positions. Sweeps until nothing moves."""
    keys, values = np.full(_SLOTS, -1), np.full(_SLOTS, 0.5)
    rolled, followed = np.empty(4, np.int64), np.empty(4, np.int64)
    start = width * height - 1 << 36
    keys[_slot(keys, start)] = start
    order, change, is_listing = [_slot(keys, start)], 1.0, True
    while change > 1e-10:
        change, step = 0.0, 0
        while step < len(order):
            here = order[step if is_listing else len(order) - 1 - step]
            roller, total = keys[here] >> 48, 0.0
            for roll in range(1, die + 1):
                best = 0.0
                for after in rolled[: _moves(keys[here], roller, roll, width, height, rolled)]:
                    if after >> 40 + 4 * roller & 15 == limit:
                        continue
                    reply = 0.0
                    for end in followed[: _moves(after, 1 - roller, roll, width, height, followed)]:
                        if end >> 44 - 4 * roller & 15 < limit:
                            slot = _slot(keys, end ^ 1 << 48)
                            if keys[slot] < 0:
                                keys[slot] = end ^ 1 << 48
                                order.append(slot)
                            reply = max(reply, values[slot])
                    best = max(best, 1 - reply)
                total += best / die
            change, values[here] = max(change, abs(total - values[here])), total
            step += 1
        is_listing = False
    return values[order[0]], len(order)
