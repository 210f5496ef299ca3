"""The errors that rollwise raises. All are `ValueError`s, and their text is meant for the user."""

__all__ = [
    "IllegalMoveError",
    "InputError",
    "LimitError",
    "PlayerError",
    "RecordError",
    "RollwiseError",
]


class RollwiseError(ValueError):
    """A question that cannot be answered as it was asked."""


class InputError(RollwiseError):
    """A pad, position, roll, rule or option that is wrong."""


class IllegalMoveError(InputError):
    """A move that the rules do not allow."""


class RecordError(InputError):
    """A game record that cannot be read or replayed."""


class LimitError(RollwiseError):
    """A question past a stated limit, or too large for this machine's memory."""


class PlayerError(RollwiseError):
    """A user's own function raised, or returned an illegal move."""
