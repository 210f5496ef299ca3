"""Notes and progress, on standard error. `ROLLWISE_QUIET=1` turns progress off, but not notes."""

import contextlib
import os
import sys
import threading
import time
from typing import Self

_DELAY = 1.0  # seconds of work before anything is shown
_REDRAW_TERMINAL = 0.25
_REDRAW_LOG = 5.0


def note(message: str) -> None:
    """Tell the user something that is no part of the answer."""
    _write(f"rollwise: {message}\n")


def announce(message: str) -> None:
    """Say at once that a wait begins."""
    if not _quiet():
        note(message)


class Progress:
    """`with Progress("Solving", total) as progress: ... progress.advance()`, from any thread.

    Quick work shows nothing. A thread of its own draws the line, so the clock moves even while
    a kernel or the compiler runs. Where several are open, the innermost is drawn.
    """

    def __init__(self, label: str, total: float | None = None) -> None:
        self.label = label
        self._total = total
        self._done = 0.0
        self._start = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        """Count `amount` more of the total as done."""
        with _painter.lock:
            self._done += amount

    def __enter__(self) -> Self:
        if not _quiet():
            _painter.add(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _painter.remove(self)

    def __str__(self) -> str:
        share = f" {min(self._done / self._total, 1):.0%}" if self._total else ""
        return f"rollwise: {self.label}{share} ({self.elapsed:.0f} s)"

    @property
    def elapsed(self) -> float:
        """Seconds since the work began."""
        return time.monotonic() - self._start


class _Painter:
    """Draws the open `Progress` objects for as long as there are any."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._open: list[Progress] = []
        self._running = False
        self._width = 0

    def add(self, progress: Progress) -> None:
        with self.lock:
            self._open.append(progress)
            if not self._running:
                self._running = True
                threading.Thread(target=self._paint, daemon=True).start()

    def remove(self, progress: Progress) -> None:
        with self.lock:
            if progress in self._open:
                self._open.remove(progress)
            if self._width and not self._open:
                _write("\r" + " " * self._width + "\r")
                self._width = 0

    def _paint(self) -> None:
        logged = -_REDRAW_LOG
        while True:
            time.sleep(_REDRAW_TERMINAL)
            with self.lock:
                if not self._open:
                    self._running = False
                    return
                due = [str(progress) for progress in self._open if progress.elapsed >= _DELAY]
                if due and _is_terminal():
                    _write("\r" + due[-1].ljust(self._width))
                    self._width = len(due[-1])
                elif due and time.monotonic() - logged >= _REDRAW_LOG:
                    _write(due[-1] + "\n")
                    logged = time.monotonic()


def _quiet() -> bool:
    return os.environ.get("ROLLWISE_QUIET", "") not in ("", "0")


def _is_terminal() -> bool:
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):
        return False


def _write(text: str) -> None:
    # A closed or missing standard error must not cost the user the answer.
    with contextlib.suppress(OSError, ValueError, AttributeError):
        sys.stderr.write(text)
        sys.stderr.flush()


_painter = _Painter()
