"""Reports as self-contained HTML, and their summary as Markdown."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from rollwise import __version__
from rollwise.reports import pictures
from rollwise.reports.contents import Report, Section
from rollwise.reports.templating import render


def html(report: Report, command: str, advance: Callable[[], None] = lambda: None) -> str:
    """The page. `command` writes it again, and `advance` is told of each picture drawn."""

    def draw(section: Section) -> Markup:
        advance()
        return Markup(pictures.svg(section.picture, section.name))

    return render("report.html", report=report, command=command, draw=draw, version=__version__)


def summary(reports: Sequence[Report], command: str) -> str:
    """Every finding, with the featured pictures."""
    return render(
        "summary.md",
        reports=reports,
        command=command,
        picture_path=picture_path,
        version=__version__,
    )


def picture_path(report: Report, section: Section) -> str:
    """Where the summary looks for a featured picture."""
    return f"pictures/{report.name}-{section.name}.png"
