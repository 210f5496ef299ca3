"""`rollwise tables`: build, list, verify and export."""

from rollwise.cli.parser import Options, Parser, show
from rollwise.cli.report import written_text
from rollwise.query import tables
from rollwise.runtime.memory import spell_bytes


def register(parser: Parser) -> None:
    """Add the commands."""
    parser.example = "rollwise tables list"
    example = "rollwise tables build blocking --rules board=4x3,die=3,limit=2"
    build = parser.command("build", "solve a table afresh and store it", _build, example)
    build.add_argument("table", metavar="TABLE", help="round, match or blocking")
    build.add_argument("--rules", help="for blocking: the rules of a game small enough to solve")
    parser.command("list", "show what is stored", _list, "rollwise tables list")
    summary = "check every table against the games' equations; exits 1 if any is damaged"
    parser.command("verify", summary, _verify, "rollwise tables verify")
    summary = "write the best moves and values as CSV files"
    export = parser.command("export", summary, _export, "rollwise tables export tables")
    export.add_argument("folder", metavar="DIR", help="the folder to write to")


def _build(options: Options) -> int:
    answer = tables.build(options.table, rules=options.rules)
    show(answer, options, _readable_build)
    return 0 if answer.stored else 1


def _list(options: Options) -> None:
    show(tables.listing(), options, _readable_listing)


def _verify(options: Options) -> int:
    answer = tables.verify()
    show(answer, options, _readable_verdict)
    return 0 if answer.ok else 1


def _export(options: Options) -> None:
    from rollwise.reports.export import export_tables

    show(export_tables(options.folder), options, written_text)


def _readable_build(answer: tables.Built) -> str:
    lines = [f"Solved {answer.name} in {answer.seconds:.1f} s."]
    if answer.value is not None:
        lines.append(f"Positions, after symmetry: {answer.positions:,}")
        lines.append(f"x's chance from the start: {answer.value:.9f} (exact)")
    lines.append(f"{'Stored' if answer.stored else 'It could not be stored'} in {answer.folder}")
    return "\n".join(lines)


def _readable_listing(answer: tables.Listing) -> str:
    if not answer.tables:
        return f"No tables in {answer.folder}"
    lines = [
        f"Tables in {answer.folder}",
        "",
        f"{'Kind':8} {'Parts':>5} {'Size':>9}  {'Status':10}  Table",
    ]
    for table in answer.tables:
        problem = f" ({table.problem})" if table.problem else ""
        figures = f"{table.kind:8} {table.parts:5} {spell_bytes(table.bytes):>9}"
        lines.append(f"{figures}  {table.status:10}  {table.name}{problem}")
    return "\n".join(line if line.isprintable() else ascii(line) for line in lines)


def _readable_verdict(answer: tables.Listing) -> str:
    damaged = sum(table.status == "damaged" for table in answer.tables)
    verdict = (
        f"Damaged: {damaged} of {len(answer.tables)}. A damaged table is rebuilt when a question"
        " meets the damage, or by `rollwise tables build`."
    )
    return f"{_readable_listing(answer)}\n\n{verdict if damaged else 'Nothing is damaged.'}"
