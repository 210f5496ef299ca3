import pytest

from rollwise.cli.main import build_parser
from rollwise.cli.parser import attach_values
from rollwise.errors import InputError


def test_a_position_without_quotes_is_told_to_have_them():
    words = ["blocking", "best", "--position", "7B/8/8/8/8/8/8/A7", "0-0", "x", "3"]
    with pytest.raises(InputError, match=r"A7 0-0'.*needs quotes.*Example: --position \S+_x$"):
        attach_values(words, build_parser(["blocking"]))
