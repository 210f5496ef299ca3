"""A disk cache of compiled kernels that notices damage and changed source.

numba's own cache misses a change in a function called from another file, loads damaged machine
code, and shares an index between processes. Here each kernel is one file, sealed with a hash of
its bytes and of all the source that it can reach. The folder is private to the user: these are
the only files that rollwise unpickles.
"""

import ast
import contextlib
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import event, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from rollwise import __version__
from rollwise.runtime.folders import cache_folder, write_atomically
from rollwise.runtime.progress import Progress, announce

_SOURCE_ROOT = Path(__file__).parents[2]
_SEAL = hashlib.sha256().digest_size


class KernelCache(NullCache):  # type: ignore[misc]
    """Stands in for a dispatcher's cache."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module = function.__module__
        self._name = f"{function.__module__}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel, or None if it must be compiled."""
        context.refresh()
        with contextlib.suppress(OSError):
            data = self._path(signature, context.codegen()).read_bytes()
            if data[:_SEAL] == self._seal(data[_SEAL:]):
                return CompileResult._rebuild(context, *pickle.loads(data[_SEAL:]))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        """Keep a compiled kernel, if the folder allows."""
        if result.library.has_dynamic_globals:  # its code holds addresses of this process
            return
        body = serialize.dumps(result._reduce())
        with contextlib.suppress(OSError):
            write_atomically(self._path(signature, result.codegen), self._seal(body) + body)

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = repr((signature, codegen.magic_tuple())).encode()
        return _folder() / f"{self._name}-{hashlib.sha256(variant).hexdigest()[:16]}"

    def _seal(self, body: bytes) -> bytes:
        return hashlib.sha256(self._name.encode() + _source_hash(self._module) + body).digest()


def _folder() -> Path:
    versions = f"{__version__}-{sys.implementation.cache_tag}-numba{numba.__version__}"
    folder = cache_folder() / f"kernels-{versions}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if hasattr(os, "geteuid") and (status.st_uid != os.geteuid() or status.st_mode & 0o022):
        raise PermissionError(f"{folder} is not private to this user")
    return folder


@functools.cache
def _source_hash(module: str) -> bytes:
    """A hash of the module and of every module of ours that it imports, however indirectly."""
    found: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(b"".join(found[name] for name in sorted(found))).digest()


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """A module's source, and the names that it imports from our package at the top level."""
    path = _SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
    loaded = getattr(sys.modules.get(module), "__file__", None)
    if not path.is_file() and loaded is None:
        return b"", []
    source = Path(loaded or path).read_bytes()
    imported = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("rollwise."):
            imported += [f"{node.module}", *(f"{node.module}.{each.name}" for each in node.names)]
    return source, imported


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says that the compiler is at work, and shows a clock while it is."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._announced = False

    def on_start(self, happening: Any) -> None:
        if self._is_ours(happening):
            if not self._announced:
                announce("compiling kernels for this machine; they are kept for later runs")
                self._announced = True
            self._progress = self._progress or Progress("compiling").__enter__()

    def on_end(self, happening: Any) -> None:
        if self._is_ours(happening) and self._progress:
            self._progress.__exit__()
            self._progress = None

    @staticmethod
    def _is_ours(happening: Any) -> bool:
        return isinstance(happening.data["dispatcher"]._cache, KernelCache)


event.register("numba:compile", _CompileNotice())
