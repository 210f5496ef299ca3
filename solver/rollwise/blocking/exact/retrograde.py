"""Retrograde analysis of a scope: list its patterns, then solve them from the fullest back."""

import functools
import itertools
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from rollwise.blocking.exact.layer import Layer, positions_in, same_layer
from rollwise.blocking.exact.listing import Listing
from rollwise.blocking.exact.scope import Scope
from rollwise.blocking.exact.solve_patterns import solve_patterns
from rollwise.blocking.exact.values import (
    Part,
    Values,
)
from rollwise.blocking.exact.workspace import new_workspace
from rollwise.blocking.position import Position
from rollwise.runtime.threads import cores

_ERROR = 1e-9  # allowed in an edge, which is half of that in a chance
_EDGES_AT_ONCE = 1 << 18
_SECONDS_TO_IMPORT = 0.8  # generous guesses at what strategy iteration cannot be stopped in
_SECONDS_A_POSITION = 0.001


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
        self._stop = np.zeros(1, np.int64)  # set to call the kernels back
        self._listing = listing = Listing(scope, self._keep_going)
        self.table = Part(listing.patterns, listing.offsets, np.zeros(listing.offsets[-1]))
        self.values = Values.whole(scope, self.table)
        self._allowed = _ERROR / (len(listing.levels) + sum(scope.lives))
        self._workspaces = [new_workspace() for _ in range(cores())]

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

    def _run(self, first: int, last: int, advance: Callable[[int], None], only_check: bool) -> None:
        cuts = [first, *(row for row in self._listing.levels if first < row < last), last]
        self._stop[0] = 0
        with ThreadPoolExecutor(len(self._workspaces)) as pool:
            try:
                for start, end in reversed(list(itertools.pairwise(cuts))):
                    batches = self._batches(start, end)
                    shared = iter(batches), threading.Lock(), advance, only_check
                    workers = range(min(len(self._workspaces), len(batches)))
                    jobs = [pool.submit(self._work, worker, *shared) for worker in workers]
                    left = None if self.deadline == math.inf else self.deadline - time.monotonic()
                    done, running = wait(jobs, left, FIRST_EXCEPTION)
                    for job in done:
                        job.result()
                    if running:
                        raise OutOfTimeError
            finally:
                self._stop[0] = 1

    def _batches(self, first: int, last: int) -> list[tuple[int, int]]:
        offsets = self.table.offsets[first : last + 1]
        edges = int(offsets[-1] - offsets[0])
        size = min(max(edges // (8 * len(self._workspaces)), 1 << 12), _EDGES_AT_ONCE)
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
        arrays: Any = (*self._listing.arrays, table.edges, *self._workspaces[worker], self._stop)
        solve: Callable[..., int] = functools.partial(solve_patterns, *arrays)
        while True:
            with lock:
                first, last = next(batches, (0, 0))
            if first == last:
                return
            layer, end = first * layers, last * layers
            while (layer := solve(layer, end, self._allowed, only_check)) < end:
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
        positions = self.positions(number)
        importing = _SECONDS_TO_IMPORT * ("rollwise.blocking.exact.strategies" not in sys.modules)
        if self.deadline - time.monotonic() < importing + _SECONDS_A_POSITION * len(positions):
            raise OutOfTimeError
        from rollwise.blocking.exact.strategies import solve_layer

        layer = Layer.explore(self.values, positions, same_layer(positions[0]))
        solve_layer(layer, self._keep_going)
        for position in positions:
            edge = layer.edges[layer.nodes[position, None]]
            self.table.edges[self.values.address(position)[1]] = -edge if position._mover else edge

    def _keep_going(self) -> None:
        if time.monotonic() > self.deadline or self._stop[0]:
            raise OutOfTimeError


@functools.cache
def load_kernels() -> None:
    """Compile or load the kernels, by solving the smallest game."""
    solver = Retrograde(Scope.of(Position.parse(None, "board=2x2,die=2,limit=1")))
    solver.solve(0, len(solver.table.patterns), lambda _: None)
