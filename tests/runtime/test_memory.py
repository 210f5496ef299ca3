import resource

import psutil

from rollwise.runtime.memory import cgroup_room, free_bytes, spell_bytes


def write(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name.replace("_", ".", 1)).write_text(text)


def test_every_control_group_above_the_process_counts(tmp_path):
    write(tmp_path, cgroup="0::/outer/inner\n4:memory:/old\n")
    write(tmp_path / "outer/inner", memory_max="max\n", memory_current="5\n")
    write(tmp_path / "outer", memory_max="100", memory_current="70", memory_stat="inactive_file 20")
    write(tmp_path / "memory/old", memory_limit_in_bytes="900", memory_usage_in_bytes="100")
    assert list(cgroup_room(tmp_path / "cgroup", tmp_path)) == [50, 800]


def test_a_cap_on_the_address_space_counts(monkeypatch):
    cap = psutil.Process().memory_info().vms + 600_000_000
    limits = {resource.RLIMIT_AS: (cap, cap), resource.RLIMIT_DATA: (resource.RLIM_INFINITY,) * 2}
    monkeypatch.setattr(resource, "getrlimit", limits.get)
    assert 0 < free_bytes() < 600_000_000


def test_sizes_are_spelled_with_three_digits():
    assert [spell_bytes(size) for size in (12, 999_600, 25_640_000)] == [
        "12 bytes",
        "1 MB",
        "25.6 MB",
    ]
