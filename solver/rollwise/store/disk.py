"""diskcache, held to text keys and one file of bytes a value, so that nothing is unpickled."""

import contextlib
import os
import re
import shutil
import sqlite3
import tempfile
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import DBNAME, MODE_BINARY

from rollwise.store.table import DamagedError, name_in

__all__ = [
    "DBNAME",
    "MODE_BINARY",
    "check_index",
    "drop_index",
    "index_rows",
    "open_cache",
    "read_value",
    "value_files",
]

_VALUE_FILE = re.compile(r"[0-9a-f]{2}[/\\][0-9a-f]{2}[/\\][0-9a-f]{28}\.val")
_BUSY_SECONDS = 20
_HEADER_BYTES = 1 << 16


class BytesDisk(diskcache.Disk):  # type: ignore[misc]
    """diskcache's own `Disk` unpickles whatever the index tells it to (CVE-2025-69872)."""

    def put(self, key: str) -> tuple[str, bool]:
        return key, True

    def get(self, key: object, raw: bool) -> str:
        return str(key)

    def store(self, value: bytes, read: bool, key: object = None) -> tuple[int, int, str, None]:
        filename, path = self.filename()
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        try:
            with Path(path).open("xb") as file:
                file.write(value)
                if self.min_file_size == 0:  # built tables must outlast a power cut
                    file.flush()
                    os.fsync(file.fileno())
        except BaseException:
            self.remove(filename)
            raise
        return len(value), MODE_BINARY, filename, None

    def fetch(self, mode: int, filename: object, value: object, read: bool) -> bytes:
        return read_value(Path(self._directory), mode, filename)

    def remove(self, file_path: object) -> None:
        if _VALUE_FILE.fullmatch(str(file_path)):
            super().remove(file_path)


def open_cache(folder: Path, size_limit: int | None) -> Any:
    """The cache in `folder`. Without a limit it never evicts."""
    return diskcache.Cache(
        str(folder),
        timeout=_BUSY_SECONDS,
        disk=BytesDisk,
        disk_min_file_size=0 if size_limit is None else 1,
        eviction_policy="none" if size_limit is None else "least-recently-stored",
        size_limit=size_limit or 0,
        cull_limit=0,
        statistics=0,
        sqlite_mmap_size=0,
    )


def read_value(folder: Path, mode: object, filename: object) -> bytes:
    """The bytes that a row of the index points to."""
    if mode != MODE_BINARY or not _VALUE_FILE.fullmatch(str(filename)):
        raise DamagedError("the index does not point to a table file")
    try:
        return (folder / str(filename)).read_bytes()
    except OSError as error:
        raise DamagedError(f"its file cannot be read ({error.strerror})") from error


def value_files(folder: Path) -> list[tuple[str | None, Path]]:
    """Every value file with the name in its header, found without the index."""
    found = []
    for path in sorted(folder.glob("??/??/*.val")):
        with contextlib.suppress(OSError), path.open("rb") as file:
            found.append((name_in(file.read(_HEADER_BYTES)), path))
    return found


def index_rows(folder: Path) -> list[tuple[str, object, object]]:
    """The index's keys, modes and file names, read from a copy: opening it would write to it."""
    if not (folder / DBNAME).exists():
        return []
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for suffix in ("", "-wal"):
                with contextlib.suppress(FileNotFoundError):
                    shutil.copyfile(folder / (DBNAME + suffix), Path(scratch, DBNAME + suffix))
            with contextlib.closing(sqlite3.connect(Path(scratch, DBNAME))) as database:
                _check(database)
                if not database.execute(
                    "SELECT 1 FROM sqlite_master WHERE name='Cache'"
                ).fetchall():
                    return []
                rows = database.execute("SELECT key, mode, filename FROM Cache").fetchall()
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise DamagedError(str(error)) from error
    return sorted(((str(key), mode, filename) for key, mode, filename in rows), key=lambda r: r[0])


def check_index(folder: Path) -> None:
    """Raise SQLite's error if the index is unsound, even where it still answers."""
    with contextlib.closing(sqlite3.connect(folder / DBNAME, timeout=_BUSY_SECONDS)) as database:
        _check(database)


def _check(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
        raise sqlite3.DatabaseError("it fails SQLite's integrity check")


def drop_index(folder: Path) -> None:
    """Remove the index and leave the value files."""
    for suffix in ("", "-wal", "-shm"):
        (folder / (DBNAME + suffix)).unlink(missing_ok=True)
