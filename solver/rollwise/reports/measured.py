"""A figure that is exact or has an interval, and the words that may be said of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_EXACT_TO = 1e-9
_Z = 1.959964  # the normal distribution's 97.5% point


@dataclass(frozen=True)
class Measured:
    """A value and the half-width of its 95% interval, which is None if the value is exact."""

    value: float
    error: float | None = None
    decimals: int = 3

    @property
    def digits(self) -> str:
        """The value alone. Zero has no sign."""
        return f"{self.value:z.{self.decimals}f}"

    @property
    def interval(self) -> str:
        """The half-width, rounded up so that it never shows as zero; empty if exact."""
        if self.error is None:
            return ""
        scale = 10**self.decimals
        return f"± {max(math.ceil(self.error * scale), 1) / scale:.{self.decimals}f}"

    def __str__(self) -> str:
        return f"{self.digits} {self.interval or '(exact)'}"

    def __sub__(self, other: "Measured") -> "Measured":
        """The difference of two independent figures."""
        exact = self.error is None and other.error is None
        error = None if exact else math.hypot(self.error or 0, other.error or 0)
        return Measured(self.value - other.value, error, min(self.decimals, other.decimals))

    def side_of(self, level: float) -> int:
        """1 if it lies above `level` by more than its interval, -1 if below, and else 0."""
        gap = self.value - level
        return 0 if abs(gap) <= max(self.error or 0, _EXACT_TO) else 1 if gap > 0 else -1


def exact_chance(value: float) -> Measured:
    """An exact probability, which is shown to six decimals."""
    return Measured(float(value), None, 6)


def proportion(count: int, trials: int) -> Measured:
    """How often something was seen, with the wider half of Wilson's interval."""
    seen, pull = count / trials, _Z**2 / trials
    centre = (seen + pull / 2) / (1 + pull)
    half = math.sqrt(pull * seen * (1 - seen) + pull**2 / 4) / (1 + pull)
    return Measured(seen, half + abs(centre - seen))


def listed(words: Sequence[object], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = map(str, words)
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str) -> str:
    """`1 mark`, `2 marks`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
