"""`rollwise tables export`: the published tables, their page and their checksums."""

import hashlib

from rollwise.reports.folder import Folder, Written
from rollwise.reports.sheets import SHEETS
from rollwise.reports.templating import render
from rollwise.runtime.progress import Progress

MANIFEST = "manifest.sha256"


def export_tables(out: str) -> Written:
    """Write them all to the folder `out`. Nothing is written until all are computed."""
    names = [*(sheet.name for sheet in SHEETS), MANIFEST]
    folder = Folder(out, "rollwise tables export tables", names)
    readme, stamp = folder.readme("tables export")
    files = {}
    with Progress("exporting the tables", len(SHEETS)) as progress:
        for sheet in SHEETS:
            files[sheet.name] = sheet.content()
            progress.advance()
    rows = {name: content.count(b"\n") - 1 for name, content in files.items()}
    page = render("tables.md", sheets=SHEETS, rows=rows, manifest=MANIFEST)
    files[readme] = (stamp + page).encode()
    sums = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    files[MANIFEST] = "".join(sums).encode()
    return folder.write(files)
