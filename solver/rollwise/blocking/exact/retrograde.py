"""Retrograde analysis of a scope: list its patterns, then solve them from the fullest back."""

import functools
import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numpy as np

from rollwise.blocking.exact import patterns as listing
from rollwise.blocking.exact.arrays import group_of, route_table, settings_of
from rollwise.blocking.exact.layer import Layer, positions_in, same_layer
from rollwise.blocking.exact.scope import Scope
from rollwise.blocking.exact.settle import STOP
from rollwise.blocking.exact.solve_patterns import solve_patterns
from rollwise.blocking.exact.values import (
    STANDS,
    Integers,
    Part,
    Values,
    block_offsets,
    count_squares,
)
from rollwise.blocking.exact.workspace import new_workspace
from rollwise.blocking.geometry import signed
from rollwise.blocking.position import Position
from rollwise.runtime.threads import cores

_ERROR = 1e-9  # allowed in an edge, which is half of that in a chance
_LISTED_AT_ONCE = 256
_EDGES_AT_ONCE = 1 << 18
_SLOW_SECONDS = 3.0  # strategy iteration, with its imports, cannot be stopped much sooner


class OutOfTimeError(Exception):
    """The deadline has passed, or would have."""


class UnsoundError(Exception):
    """Edges that were to be checked are wrong. The text says where."""


class Retrograde:
    """One solve. `table` has every pattern from the start, and edges once `solve` has run."""

    def __init__(self, scope: Scope, deadline: float = math.inf) -> None:
        """List the patterns. `deadline` is a time on `time.monotonic`."""
        self.scope = scope
        self.deadline = deadline
        self.handed_over = 0  # layers that needed strategy iteration
        self._signals = np.zeros((cores(), 16), np.int64)
        self._rules = route_table(scope.rules), settings_of(scope), group_of(scope)
        patterns = self._list_patterns()
        tokens = count_squares(patterns[:, 0] | patterns[:, 1])
        patterns = patterns[np.lexsort((patterns[:, 1], patterns[:, 0], tokens))]
        offsets = block_offsets(patterns, scope.lives)
        self.table = Part(patterns, offsets, np.zeros(offsets[-1]))
        self.values = Values.whole(scope, self.table)
        # The rows at which the count of tokens changes. Patterns between two do not meet.
        self.levels = [0, *(np.flatnonzero(np.diff(tokens)) + 1).tolist(), len(patterns)]
        self._slots = _slots(patterns, len(patterns))
        self._allowed = _ERROR / (len(self.levels) + sum(scope.lives))
        self._workspaces = [new_workspace() for _ in self._signals]

    def solve(self, first: int, last: int, advance: Callable[[int], None]) -> None:
        """Solve the patterns from `first` up to `last`, given all later ones.

        `advance` hears, from any thread, how many more edges are done.
        """
        self._run(first, last, advance, only_check=False)

    def check(self, first: int, last: int, advance: Callable[[int], None]) -> None:
        """Raise `UnsoundError` unless these patterns' edges fit the equations and have no trap."""
        self._run(first, last, advance, only_check=True)

    def positions(self, layer: int) -> list[Position]:
        """The positions of a layer, by the kernel's number for it."""
        rules, (x_lives, o_lives) = self.scope.rules, self.scope.lives
        row, spare = divmod(layer, x_lives * o_lives)
        marks = rules.limit - 1 - spare // o_lives, rules.limit - 1 - spare % o_lives
        return positions_in(rules, self.table.patterns[row], marks)

    def _list_patterns(self) -> Integers:
        patterns = np.zeros((4 * listing.MOST_CHILDREN, 4), np.int64)
        patterns[0, :STANDS] = [signed(board) for board in self.scope.tokens]
        for symmetry, side in itertools.product(self.scope.group, (0, 1)):
            square = symmetry.image[self.scope.pieces[side]]
            patterns[0, STANDS + (side ^ symmetry.swaps)] |= signed(1 << square)
        row, count, slots, images = 0, 1, _slots(patterns, 1), listing.new_images()
        while row < count:
            self._keep_going()
            if count + listing.MOST_CHILDREN > len(patterns):
                patterns = np.concatenate((patterns, np.zeros_like(patterns)))
                slots = _slots(patterns, count)
            last = row + _LISTED_AT_ONCE
            row, count = listing.expand(*self._rules, patterns, slots, images, row, last, count)
        return patterns[:count]

    def _run(self, first: int, last: int, advance: Callable[[int], None], only_check: bool) -> None:
        cuts = [first, *(row for row in self.levels if first < row < last), last]
        self._signals[:, STOP] = 0
        with ThreadPoolExecutor(len(self._signals)) as pool:
            try:
                for start, end in reversed(list(itertools.pairwise(cuts))):
                    batches = self._batches(start, end)
                    shared = iter(batches), threading.Lock(), advance, only_check
                    workers = range(min(len(self._signals), len(batches)))
                    jobs = [pool.submit(self._work, worker, *shared) for worker in workers]
                    left = None if self.deadline == math.inf else self.deadline - time.monotonic()
                    done, running = wait(jobs, left, FIRST_EXCEPTION)
                    for job in done:
                        job.result()
                    if running:
                        raise OutOfTimeError
            finally:
                self._signals[:, STOP] = 1

    def _batches(self, first: int, last: int) -> list[tuple[int, int]]:
        offsets = self.table.offsets[first : last + 1]
        edges = int(offsets[-1] - offsets[0])
        size = min(max(edges // (8 * len(self._signals)), 1 << 12), _EDGES_AT_ONCE)
        cuts = first + np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], size))
        return list(itertools.pairwise(sorted({*cuts.tolist(), last})))

    def _work(
        self,
        worker: int,
        batches: Iterator[tuple[int, int]],
        lock: threading.Lock,
        advance: Callable[[int], None],
        only_check: bool,
    ) -> None:
        table, layers = self.table, math.prod(self.scope.lives)
        arrays = (*self._rules, table.patterns, self._slots, table.offsets, table.edges)
        scratch = (*self._workspaces[worker], self._signals[worker])
        while True:
            with lock:
                first, last = next(batches, (0, 0))
            if first == last:
                return
            layer, end = first * layers, last * layers
            while (
                layer := solve_patterns(*arrays, *scratch, layer, end, self._allowed, only_check)
            ) < end:
                self._keep_going()
                if only_check:
                    raise UnsoundError(
                        f"its values are wrong near {str(self.positions(layer)[0])!r}"
                    )
                self._solve_slowly(layer)
                layer += 1
            advance(int(table.offsets[last] - table.offsets[first]))

    def _solve_slowly(self, number: int) -> None:
        self.handed_over += 1
        if self.deadline - time.monotonic() < _SLOW_SECONDS:
            raise OutOfTimeError
        from rollwise.blocking.exact.strategies import solve_layer

        positions = self.positions(number)
        in_layer = same_layer(positions[0])
        layer = Layer.explore(self.values, positions, in_layer)
        solve_layer(layer, self._keep_going)
        for position in positions:
            edge = layer.edges[layer.nodes[position, None]]
            self.table.edges[self.values.address(position)[1]] = -edge if position._mover else edge

    def _keep_going(self) -> None:
        if time.monotonic() > self.deadline or self._signals[0, STOP]:
            raise OutOfTimeError


@functools.cache
def load_kernels() -> None:
    """Compile or load the kernels, by solving the smallest game."""
    solver = Retrograde(Scope.of(Position.parse(None, "board=2x2,die=2,limit=1")))
    solver.solve(0, len(solver.table.patterns), lambda _: None)


def _slots(patterns: Integers, count: int) -> Integers:
    """A hash table of the first `count` patterns, with room for as many as the array holds."""
    slots = np.full(2 << (len(patterns) - 1).bit_length(), -1, np.int64)
    listing.fill_slots(patterns, count, slots)
    return slots
