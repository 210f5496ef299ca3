"""`python -m benchmarks [NAME...]` runs the `speed_*` modules, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

for path in sorted(Path(__file__).parent.glob("speed_*.py")):
    if not sys.argv[1:] or any(name in path.stem for name in sys.argv[1:]):
        print(f"\n== {path.stem}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{path.stem}"], check=True)
