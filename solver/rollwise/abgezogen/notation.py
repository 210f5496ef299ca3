"""Reading pads, dice, moves and rounds as people type them."""

import re
from collections.abc import Iterable, Mapping, Set

from rollwise.abgezogen.rules import COLUMNS, ROUNDS, TOP_SCORE, Dice
from rollwise.runtime.checks import bad, quote, whole

PAD_EXAMPLE = "6..4../.1...2"
EMPTY_PAD = "....../......"

_PLAIN_PAD = re.compile(r"[1-6.]{6}/[1-6.]{6}")
_MOVE = re.compile(r"\s*([UL])\s*([1-6])\s*=\s*([1-6])\s*", re.IGNORECASE)
_BLANKS = str.maketrans(
    dict.fromkeys("-_\N{EN DASH}\N{MINUS SIGN}\N{MIDDLE DOT}", ".")
    | {"\N{HORIZONTAL ELLIPSIS}": "...", "\N{ZERO WIDTH NO-BREAK SPACE}": ""}
)


def read_pad(text: object) -> str:
    """The pad in plain notation."""
    if not isinstance(text, str):
        raise bad("pad", text, "it must be text", PAD_EXAMPLE)
    if _PLAIN_PAD.fullmatch(text):
        return text
    rows = _rows(text.translate(_BLANKS))
    if len(rows) != 2:
        cause = "it needs an upper and a lower row, with '/' or a line break between them"
        raise bad("pad", text, cause, PAD_EXAMPLE)
    plain = []
    for name, row in zip(("upper", "lower"), rows, strict=True):
        boxes = _boxes(row)
        for box in boxes:
            if len(box) != 1 or box not in "123456.":
                cause = f"a box holds a number from 1 to 6, or '.' if empty, not {quote(box)}"
                raise bad("pad", text, cause, PAD_EXAMPLE)
        if len(boxes) != COLUMNS:
            count = "1 box" if len(boxes) == 1 else f"{len(boxes)} boxes"
            raise bad("pad", text, f"the {name} row has {count}, and needs 6", PAD_EXAMPLE)
        plain.append("".join(boxes))
    return "/".join(plain)


def _rows(text: str) -> list[str]:
    """The rows. Blank lines and a line break beside the '/' do not count."""
    lines = [line for line in text.splitlines() if line.strip(" ")]
    return "".join(lines).split("/") if "/" in text and _breaks_at_slash(lines) else lines


def _breaks_at_slash(lines: list[str]) -> bool:
    return all(
        before.rstrip().endswith("/") or after.lstrip().startswith("/")
        for before, after in zip(lines, lines[1:], strict=False)  # noqa: RUF007
    )


def _boxes(row: str) -> list[str]:
    """What stands in each box of a row, unchecked."""
    cells = [cell.split() for cell in re.split("[,;|]" if re.search("[,;|]", row) else "\t", row)]
    if len(cells) == 1 and not cells[0]:
        return []
    written = [word for cell in cells for word in cell]
    if len({len(word) for word in written}) == 1 and len("".join(written)) == COLUMNS:
        # Six boxes in even groups: separators at the ends are then only a frame.
        if all(cells[1:-1]) or "\t" in row:
            return list("".join(written))
    elif len(cells) == 1 and len(written) == 1:
        return list(written[0])
    boxes = [word for cell in cells for word in cell or ["."]]
    framed = row.strip().startswith("|") and row.strip().endswith("|")
    return boxes[1:-1] if framed and len(boxes) > COLUMNS else boxes


def read_dice(dice: object) -> Dice:
    """Two dice, the smaller first."""
    if type(dice) is tuple and len(dice) == 2:
        first, second = dice
        if type(first) is type(second) is int and 1 <= first <= 6 and 1 <= second <= 6:
            return (first, second) if first <= second else (second, first)
    both = read_items(dice)
    if both is None or len(both) != 2:
        raise bad("dice", dice, "a roll is two numbers from 1 to 6", "3 5")
    low, high = sorted(whole("die", die, 1, 6, "3 5") for die in both)
    return low, high


def read_move(text: object) -> tuple[int, int]:
    """A move's box and number."""
    found = _MOVE.fullmatch(text) if isinstance(text, str) else None
    if not found:
        cause = "it needs a row (U or L), a column from 1 to 6, '=' and a number from 1 to 6"
        raise bad("move", text, cause, "U3=5")
    return int(found[2]) - 1 + (COLUMNS if found[1] in "Ll" else 0), int(found[3])


def read_rounds(rounds: object) -> tuple[int, ...]:
    """The scores of the finished rounds."""
    example = "12,9,-3"
    scores = read_items(rounds)
    if scores is None:
        raise bad("rounds", rounds, "they must be a list of scores", example)
    if len(scores) > ROUNDS:
        raise bad("rounds", rounds, f"a match has five rounds, not {len(scores)}", example)
    if any(isinstance(score, str) and not score for score in scores):
        raise bad("rounds", rounds, "a score is missing beside a comma", example)
    return tuple(whole("round score", each, -TOP_SCORE, TOP_SCORE, example) for each in scores)


def read_items(value: object) -> list[object] | None:
    """The items of a list, or of text with commas or spaces. None if it is neither."""
    if isinstance(value, str):
        return [word for word in re.split(r"\s*[,;]\s*|\s+", value.strip()) if value.strip()]
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray | Mapping | Set):
        try:
            return list(value)
        except TypeError:  # a NumPy array without dimensions
            return None
    return None
