"""Every `pycon` and `console` example in the manual runs, and prints what the page shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def with_blocks(kind):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, kind)]


@pytest.mark.parametrize("page", with_blocks("pycon"))
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    result = doctest.DocTestRunner(optionflags=LOOSELY).run(examples)
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize("page", with_blocks("console"))
def test_shell_examples(page, cli, monkeypatch, request):
    monkeypatch.chdir(ROOT)
    if "rollwise tables" in "".join(blocks(page, "console")):
        request.getfixturevalue("tables")  # they show what an empty folder comes to hold
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        program, *words = shlex.split(command)
        assert program == "rollwise", "other commands belong in sh blocks"
        outcome = cli(*words)
        printed = outcome.out or outcome.err
        assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
