import os
import subprocess
import sys

import pytest

KERNEL = """
from rollwise.runtime.jit import kernel
from rollwise.outside import STEP

@kernel
def stepped(number):
    return number + STEP
"""
PROGRAM = """
import rollwise
rollwise.__path__.append(".")
from rollwise.example import stepped
print(stepped(1))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "example.py").write_text(KERNEL)
    (tmp_path / "outside.py").write_text("STEP = 1")

    def run():
        variables = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "ROLLWISE_QUIET": "0"}
        command = [sys.executable, "-B", "-c", PROGRAM]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return int(done.stdout), "compiling" in done.stderr

    return run


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_kernel_is_compiled_again_only_if_damaged_outdated_or_not_private(run, tmp_path):
    assert [run(), run()] == [(2, True), (2, False)]
    (path,) = tmp_path.glob("cache/rollwise/kernels-*/*")
    data = path.read_bytes()
    path.write_bytes(data[:900] + bytes([data[900] ^ 1]) + data[901:])
    assert run() == (2, True)
    (tmp_path / "outside.py").write_text("STEP = 5")
    assert run() == (6, True)
    path.parent.chmod(0o777)
    assert run() == (6, True)
