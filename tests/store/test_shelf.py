import contextlib
import hashlib
import pickle
import random
import shutil
import sqlite3
import struct

import numpy as np
import pytest

from rollwise.store import disk, shelf
from rollwise.store.shelf import Shelf
from rollwise.store.table import DamagedError, Table


def table(name="a", size=100):
    return Table(
        name, {"for": name}, {"v": np.arange(size, dtype=float), "w": np.eye(2, dtype="i2")}
    )


def is_whole(found, name):
    return found is not None and found.encode() == table(name).encode()


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def stocked(tmp_path):
    stocked = Shelf(tmp_path / "shelf")
    assert all(stocked.save(table(name)) for name in "ab")
    return stocked


def file_of(stocked, name):
    return dict(disk.value_files(stocked.folder))[name]


def test_any_cut_or_flipped_bit_is_noticed():
    data = table(size=3).encode()
    assert Table.decode(data).arrays["w"].tolist() == [[1, 0], [0, 1]]
    for at in range(len(data)):
        for harmed in (data[:at], data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]):
            with pytest.raises(DamagedError):
                Table.decode(harmed)


@pytest.mark.parametrize("harm", [b"", b"ROLLWISE", None])
def test_a_damaged_table_is_reported_then_rebuilt_and_its_neighbour_kept(stocked, capsys, harm):
    shelf._noted.clear()
    path = file_of(stocked, "a")
    path.unlink() if harm is None else path.write_bytes(harm)
    before = snapshot(stocked.folder)
    assert [entry.name for entry in stocked.inspect() if entry.problem] == ["a"]
    assert snapshot(stocked.folder) == before
    assert is_whole(stocked.load_or_build("a", table), "a")
    assert "damaged" in capsys.readouterr().err
    assert [(entry.name, entry.problem) for entry in stocked.inspect()] == [
        ("a", None),
        ("b", None),
    ]


def test_no_harm_to_the_index_loses_a_whole_table(stocked, tmp_path):
    index, chance = (stocked.folder / disk.DBNAME).read_bytes(), random.Random(1)
    used = [at for at, byte in enumerate(index) if byte]
    harmed = [b"", index[:50], index[: len(index) // 2], b"junk" * 999]
    for at in chance.sample(used, 80):
        harmed.append(index[:at] + bytes([index[at] ^ 1 << chance.randrange(8)]) + index[at + 1 :])
    for number, data in enumerate(harmed):
        copy = Shelf(shutil.copytree(stocked.folder, tmp_path / str(number)))
        (copy.folder / disk.DBNAME).write_bytes(data)
        assert any(entry.problem for entry in copy.inspect()) or number > 3
        assert all(is_whole(copy.load(name), name) for name in "ab"), number
        copy.save(table("c"))


def test_a_table_under_the_wrong_name_is_not_used(stocked):
    shutil.copyfile(file_of(stocked, "b"), file_of(stocked, "a"))
    assert stocked.load("a") is None
    assert "solved for 'b'" in next(stocked.inspect()).problem


def test_a_newer_format_is_neither_used_nor_overwritten(stocked, capsys):
    path = file_of(stocked, "a")
    body = path.read_bytes()[:8] + struct.pack("<I", 2) + path.read_bytes()[12:-32]
    path.write_bytes(newer := body + hashlib.sha256(body).digest())
    assert is_whole(stocked.load_or_build("a", table), "a")
    assert path.read_bytes() == newer
    assert "format 2" in capsys.readouterr().err


@pytest.mark.parametrize("column", ["value", "key"])
def test_a_planted_pickle_is_never_loaded(stocked, tmp_path, column):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    file_of(stocked, "a").write_bytes(planted := pickle.dumps(Trap()))
    with contextlib.closing(sqlite3.connect(stocked.folder / disk.DBNAME)) as database, database:
        raw = "raw" if column == "value" else "0"
        change = f"UPDATE Cache SET mode = 4, raw = {raw}, {column} = ? WHERE key = 'a'"
        database.execute(change, (planted,))
    assert stocked.load("a") is None
    assert "b" in stocked.names()
    assert any(entry.problem for entry in stocked.inspect())
    assert not (tmp_path / "sprung").exists()


def test_the_index_cannot_make_us_delete_a_file_elsewhere(stocked, tmp_path):
    (tmp_path / "precious").write_text("mine")
    with contextlib.closing(sqlite3.connect(stocked.folder / disk.DBNAME)) as database, database:
        database.execute("UPDATE Cache SET filename = '../precious' WHERE key = 'a'")
    assert stocked.save(table("a"))
    assert (tmp_path / "precious").read_text() == "mine"


def test_a_read_only_folder_still_gives_its_tables(stocked, monkeypatch, capsys):
    def refuse(*_):
        raise PermissionError("read-only")

    monkeypatch.setattr(disk, "open_cache", refuse)
    assert is_whole(stocked.load("a"), "a")
    assert is_whole(stocked.load_or_build("c", lambda: table("c")), "c")
    assert stocked.names() == ["a", "b"]
    assert "cannot store" in capsys.readouterr().err


def test_a_capped_shelf_drops_its_oldest_tables(tmp_path):
    capped = Shelf(tmp_path, 1 << 20)
    for number in range(40):
        assert capped.save(table(str(number), 8000))
    assert sum(map(len, snapshot(tmp_path).values())) < 1.1 * (1 << 20)
    assert (capped.load("0"), capped.load("39").name) == (None, "39")
    assert not capped.save(table("huge", 200_000))
