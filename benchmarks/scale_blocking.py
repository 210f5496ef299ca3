"""How far the exact solver goes: `python -m benchmarks.scale_blocking [--reach] [RULES...]`.

Each game is built by `rollwise tables build` in a process of its own, into `ROLLWISE_TABLES` if
that is set and else into a folder that is then removed. `--reach` also counts, without symmetry,
the positions that play can reach.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from rollwise.blocking.exact.reach import reachable
from rollwise.blocking.exact.retrograde import load_kernels
from rollwise.blocking.exact.scope import Scope
from rollwise.blocking.position import Position

GAMES = [
    "board=4x3,die=3,limit=2",
    "board=5x3,die=3,limit=1",
    "board=4x4,die=3,limit=1",
    "board=4x4,die=3,limit=2",
]


def build(rules, folder):
    command = [sys.executable, "-m", "rollwise", "tables", "build", "blocking", "--json"]
    began = time.perf_counter()
    child = subprocess.Popen(
        [*command, "--rules", rules, "--tables", folder], stdout=subprocess.PIPE
    )
    with child.stdout:
        output = child.stdout.read()
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        raise SystemExit(f"{rules} was not built")
    answer, wall = json.loads(output), time.perf_counter() - began
    cpu = usage.ru_utime + usage.ru_stime
    print(
        f"{rules}: value {answer['value']:.12f}, {answer['positions']:,} positions after symmetry,"
        f" {wall:.1f} s wall, {cpu:.1f} s CPU ({answer['positions'] / cpu / 1e6:.1f} million a"
        f" second), peak {usage.ru_maxrss * 1024 / 1e9:.2f} GB",
        flush=True,
    )


def main(words):
    load_kernels()
    games = [word for word in words if word != "--reach"] or GAMES
    for rules in games:
        with tempfile.TemporaryDirectory() as scratch:
            build(rules, os.environ.get("ROLLWISE_TABLES") or scratch)
    for rules in games if "--reach" in words else ():
        _, flags = reachable(Scope.of(Position.parse(None, rules)), lambda share: None)
        print(f"{rules}: play can reach {np.count_nonzero(flags):,} positions", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
