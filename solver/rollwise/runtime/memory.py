"""How much more memory this process can take without being killed."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

_THREAD_RESERVE = 400 << 20  # address space that the compiler, threads and libraries will map
_CGROUP_FILES = {  # by controller: the mount, the limit, the use, and the page cache within that
    "": ("", "memory.max", "memory.current", "inactive_file"),
    "memory": ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def free_bytes() -> int:
    """The least of the system's free memory and of what the process's limits leave."""
    import psutil

    room = [int(psutil.virtual_memory().available), *cgroup_room()]
    if sys.platform != "win32":
        import resource

        used = psutil.Process().memory_info()
        mapped = {resource.RLIMIT_AS: used.vms, resource.RLIMIT_DATA: getattr(used, "data", 0)}
        for kind, taken in mapped.items():
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                room.append(max(limit - taken - _THREAD_RESERVE, (limit - taken) // 4))
    return max(min(room), 0)


def cgroup_room(
    membership: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")
) -> Iterator[int]:
    """What each control group above this process leaves, in either version of Linux's."""
    try:
        lines = membership.read_text().splitlines()
    except OSError:
        return
    for line in lines:
        controller, _, path = line.partition(":")[2].partition(":")
        if controller in _CGROUP_FILES:
            mount, limit, use, cache = _CGROUP_FILES[controller]
            own = Path(path.lstrip("/"))
            for folder in (root / mount / group for group in (own, *own.parents)):
                with contextlib.suppress(OSError, ValueError):
                    room = int((folder / limit).read_text()) - int((folder / use).read_text())
                    yield room + _statistic(folder, cache)


def spell_bytes(count: float) -> str:
    """`1.5 GB`."""
    for unit in ("bytes", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} TB"


def _statistic(folder: Path, name: str) -> int:
    with contextlib.suppress(OSError, ValueError):
        words = (folder / "memory.stat").read_text().split()
        return int(words[words.index(name) + 1])
    return 0
