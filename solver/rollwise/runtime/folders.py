"""Where rollwise keeps things between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The user's cache folder for rollwise."""
    return platformdirs.user_cache_path("rollwise", appauthor=False)


def tables_folder() -> Path:
    """`ROLLWISE_TABLES` (which `--tables` sets), or else a folder in the user's cache."""
    chosen = os.environ.get("ROLLWISE_TABLES")
    return Path(os.path.expanduser(chosen)).absolute() if chosen else cache_folder() / "tables"  # noqa: PTH111


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` so that a reader, or a crash, meets the old bytes or the new ones."""
    partial = path.with_name(f".{path.name}.{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
