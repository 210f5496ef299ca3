import subprocess
import sys

import pytest

from rollwise.query import abgezogen


def test_json_is_the_answer_of_the_query_module(cli):
    words = "--pad", "-6--4-/_1___2", "--rounds", "-4,", "20", "--json"
    options = {"pad": ".6..4./.1...2", "rounds": [-4, 20]}
    assert (
        cli("abgezogen", "best", 3, 5, *words).json == abgezogen.best((3, 5), **options).to_dict()
    )
    assert cli("abgezogen", "expect", *words).json == abgezogen.expect(**options).to_dict()


def test_best_draws_the_pad_and_ranks_the_moves(cli):
    out = cli("abgezogen", "best", 5, 3, "--pad", "6,,,4,,/,1,,,,2").out
    assert "upper   6 . . 4 . .\n  lower   . 1 . . . 2" in out
    assert "your expected score in this round (exact)" in out
    for move in abgezogen.best((3, 5), pad="6..4../.1...2").moves:
        assert f"{move.move}  {move.value:7.4f}  {move.loss:.4f}" in out


def test_expect_shows_means_percentiles_and_histograms(cli):
    out = cli("abgezogen", "expect").out
    assert out.isascii()
    assert max(map(len, out.splitlines())) <= 80
    for part in ("roll: 11.3552", "mean 34.1342", "from -22 to 30", "50%: 11", "18.4%  ####"):
        assert part in out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("best 3 5 --opponent ....../......", "(an estimate)"),
        ("expect --opponent ....../......", "The estimate assumes that every opponent"),
        ("best 3 5 --rounds 9,9,9,9 --target 20", "already certain"),
        ("expect --rounds 9,9,9,9 --target 28", "out of reach"),
        ("best 3 5 --pad 654321/111222", "The round is finished, with a score of 12"),
        ("expect --rounds 1,2,3,4,5", "with a last round of 5 and a total of 9"),
        ("best 3 5 --rounds -30,0,0,30 --target -10", ">0.9999"),
    ],
)
def test_the_readable_answer_says_what_matters(cli, words, said):
    assert said in " ".join(cli("abgezogen", *words.split()).out.split())


@pytest.mark.parametrize(
    "words", ["best 3 7", "best 3", "best 1 2 3", "best", "expect --rounds 31", "expect --pad 7"]
)
def test_bad_input_exits_2_with_one_message(cli, words):
    outcome = cli("abgezogen", *words.split())
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "Example: " in outcome.err


def test_only_a_build_or_a_duel_loads_the_compiler():
    abgezogen.expect(goal="match")
    script = """
import sys
from rollwise.cli.main import main
for words in ("best 3 5", "expect", "expect --goal match", "best 3 5 --opponent ....../......"):
    assert main(["abgezogen", *words.split()]) == 0
assert not {"numba", "scipy"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
