"""Running `nogil` kernels on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_on_threads(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int | None = None,
    stop: Callable[[], None] | None = None,
) -> list[Result]:
    """`work` on each item, results in order.

    An error or Ctrl-C drops the items not yet begun, calls `stop`, and waits for the others:
    without a `stop`, keep each short.
    """
    pool = ThreadPoolExecutor(workers or cores())
    try:
        return list(pool.map(work, items))
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        if stop:
            stop()
        raise
    finally:
        pool.shutdown()


def interruptibly(work: Callable[[], Result], stop: Callable[[], None]) -> Result:
    """`work`, on a thread of its own, so that this one can hear Ctrl-C and then call `stop`."""
    return map_on_threads(lambda call: call(), [work], 1, stop)[0]
