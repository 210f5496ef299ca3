"""A folder of tables that gives a whole table or none, whatever has happened to its files."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from rollwise.runtime.folders import tables_folder
from rollwise.runtime.progress import Progress, note
from rollwise.store import disk
from rollwise.store.table import DamagedError, NewerFormatError, Table

Result = TypeVar("Result")

_RECENT_MEGABYTES = 512
# SQLite's codes for a sound index that is busy, read-only, out of reach or on a full disk.
_NOT_DAMAGE = {3, 5, 6, 7, 8, 10, 13, 14, 15}


class _UnusableError(Exception):
    """The folder cannot be used now."""


@dataclass(frozen=True)
class Entry:
    """One stored thing, as `Shelf.inspect` found it. `table` is None if it could not be read."""

    name: str
    size: int
    table: Table | None
    problem: str | None = None
    newer: bool = False


class Shelf:
    """Tables by name. Trouble with the folder becomes a note, never an error."""

    def __init__(self, folder: Path, size_limit: int | None = None) -> None:
        self.folder = folder
        self.size_limit = size_limit

    def load(self, name: str) -> Table | None:
        """The table, or None if it is missing, damaged or of a newer format."""
        try:
            return self._read(name)
        except DamagedError as error:
            _note_once(f"the stored table {name!r} is damaged ({error}); it will be rebuilt")
        except NewerFormatError as error:
            _note_once(f"the stored table {name!r} is left as it is and not used: {error}")
        return None

    def save(self, table: Table) -> bool:
        """Store the table atomically, unless a newer format is there. Says whether it did."""
        try:
            with contextlib.suppress(DamagedError):
                self._read(table.name)
            data = table.encode()
            if self.size_limit is not None and len(data) > self.size_limit // 2:
                return False
            self.folder.mkdir(parents=True, exist_ok=True)
            self._use(lambda cache: (cache.set(table.name, data), cache.cull()))
        except NewerFormatError as error:
            _note_once(f"the stored table {table.name!r} is left as it is and not used: {error}")
            return False
        except (_UnusableError, OSError) as error:
            _note_once(f"cannot store tables in {self.folder} ({error}); going on without")
            return False
        return True

    def load_or_build(self, name: str, build: Callable[[], Table]) -> Table:
        """The stored table, built and stored first if need be."""
        if table := self.load(name):
            return table
        with self.lock(name):
            if (table := self.load(name)) is None:
                table = build()
                self.save(table)
        return table

    def discard(self, name: str) -> None:
        """Remove a table, if it is there and the folder allows."""
        with contextlib.suppress(_UnusableError):
            self._use(lambda cache: cache.delete(name))

    def names(self) -> list[str]:
        """The names of all tables, whole or not."""
        try:
            return sorted(self._use(list))
        except _UnusableError:
            return sorted({name for name, _ in disk.value_files(self.folder) if name})

    def inspect(self) -> Iterator[Entry]:
        """Read and check everything, one table at a time, and change nothing."""
        try:
            rows = disk.index_rows(self.folder)
            if not rows and self._is_unindexed():
                raise DamagedError("it is missing or empty")
        except DamagedError as error:
            yield Entry("index", 0, None, str(error))
            rows = [
                (name or path.name, disk.MODE_BINARY, path.relative_to(self.folder))
                for name, path in disk.value_files(self.folder)
            ]
        for name, mode, filename in rows:
            data = b""
            try:
                data = disk.read_value(self.folder, mode, filename)
                yield Entry(name, len(data), Table.decode(data, name))
            except (DamagedError, NewerFormatError) as error:
                yield Entry(name, len(data), None, str(error), isinstance(error, NewerFormatError))

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Keep other builders of `name` waiting. The system frees the lock of a killed one."""
        import hashlib

        import filelock

        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError, NotImplementedError):
                (self.folder / "locks").mkdir(parents=True, exist_ok=True)
                path = self.folder / "locks" / hashlib.sha256(name.encode()).hexdigest()[:16]
                with Progress(f"waiting for another build of {name!r}"):
                    held.enter_context(filelock.FileLock(path))
            yield

    def _read(self, name: str) -> Table | None:
        try:
            data = self._use(lambda cache: self._fetch(cache, name))
        except _UnusableError:
            return self._read_without_index(name)
        except DamagedError:  # it may be only the index that has lost the way
            if table := self._read_without_index(name):
                return table
            raise
        return None if data is None else Table.decode(data, name)

    def _fetch(self, cache: Any, name: str) -> bytes | None:
        """A value's bytes. Before a process first takes a built table as missing, it makes sure."""
        data: bytes | None = cache.get(name)
        if data is None and self.size_limit is None and self.folder not in _checked:
            disk.check_index(self.folder)
            _checked.add(self.folder)
        return data

    def _read_without_index(self, name: str) -> Table | None:
        damage = None
        for path in (path for found, path in disk.value_files(self.folder) if found == name):
            try:
                return Table.decode(path.read_bytes(), name)
            except (DamagedError, OSError) as error:
                damage = DamagedError(str(error))
        if damage:
            raise damage
        return None

    def _use(self, action: Callable[[Any], Result]) -> Result:
        """`action` on the open cache, after mending the index if that is damaged."""
        if not os.path.isdir(self.folder):  # noqa: PTH112 (Path.is_dir raises if access is denied)
            raise _UnusableError("it is no folder")
        try:
            if not self._is_unindexed():
                with contextlib.suppress(_IndexDamagedError):
                    return self._try(action)
            with self.lock("index"):
                if not self._is_unindexed():  # another process may have mended it meanwhile
                    with contextlib.suppress(_IndexDamagedError):
                        return self._try(action)
                disk.drop_index(self.folder)
                self._try(self._reindex)
                _note_once(f"the index in {self.folder} was damaged, and is rebuilt")
            return self._try(action)
        except (_IndexDamagedError, OSError) as error:
            raise _UnusableError(str(error)) from error

    def _try(self, action: Callable[[Any], Result]) -> Result:
        try:
            with disk.open_cache(self.folder, self.size_limit) as cache:
                return action(cache)
        except DamagedError:
            raise
        except (OSError, diskcache.Timeout) as error:
            raise _UnusableError(str(error) or "it is busy") from error
        except Exception as error:  # flipped bits in diskcache's settings raise nearly anything
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if isinstance(error, sqlite3.Error) and code in _NOT_DAMAGE:
                raise _UnusableError(str(error)) from error
            raise _IndexDamagedError(str(error)) from error

    def _is_unindexed(self) -> bool:
        """Whether there are value files but no index."""
        index = self.folder / disk.DBNAME
        if index.exists() and index.stat().st_size:
            return False
        return any(self.folder.glob("??/??/*.val"))

    def _reindex(self, cache: Any) -> None:
        """Enter every whole value file in a new index."""
        for name, path in disk.value_files(self.folder):
            if name is not None:
                data = path.read_bytes()
                with contextlib.suppress(DamagedError):
                    with contextlib.suppress(NewerFormatError):
                        Table.decode(data, name)
                    cache.set(name, data)
            path.unlink(missing_ok=True)


class _IndexDamagedError(Exception):
    """diskcache's database cannot be read."""


def built() -> Shelf:
    """Tables that were asked for by name. They are never evicted."""
    return Shelf(tables_folder() / "built")


def recent() -> Shelf:
    """Results made on demand. Past `ROLLWISE_CACHE_MB` megabytes, the oldest go."""
    chosen = os.environ.get("ROLLWISE_CACHE_MB", "")
    megabytes = int(chosen) if chosen.isdecimal() else _RECENT_MEGABYTES
    return Shelf(tables_folder() / "recent", max(megabytes, 1) << 20)


_checked: set[Path] = set()
_noted: set[str] = set()


def _note_once(message: str) -> None:
    if message not in _noted:
        _noted.add(message)
        note(message)
