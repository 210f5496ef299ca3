import pytest

from rollwise.cli.drawing import histogram, percentile, text_table


def test_a_table_aligns_each_column_to_its_side():
    assert text_table([("a", "bb", ""), ("ccc", 1, "x")], "<><", " ") == " a    bb\n ccc   1  x"


def test_a_percentile_is_the_first_outcome_that_reaches_it():
    chances = [(-1, 0.25), (4, 0.5), (9, 0.25)]
    assert [percentile(chances, share) for share in (0.05, 0.25, 0.26, 1)] == [-1, -1, 4, 9]


def test_a_histogram_is_small_and_leaves_nothing_out():
    lines = histogram([(-90, 0.001), *((n, 0.998 / 80) for n in range(80)), (90, 0.001)]).split(
        "\n"
    )
    assert len(lines) <= 13
    assert (lines[0].split()[0], lines[-1].split()[2]) == ("-90", "90")
    assert sum(float(line.split()[3][:-1]) for line in lines) == pytest.approx(100, abs=0.7)
    assert histogram([(7, 1.0)]) == "  7  100.0%  " + "#" * 36
