"""How long `animat run avoid` takes, the first time and after. It needs a quiet machine."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from table import Row

ANIMAT = [sys.executable, "-P", "-c", "from animat.app.cli import main; main()"]


def wall_seconds(command, **environment):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def measure():
    importing, running = [sys.executable, "-c", "import numba, pygame, pydantic"], [*ANIMAT, "run", "avoid"]
    pairs = [(wall_seconds(running), wall_seconds(importing)) for _ in range(9)]
    warm, imports = map(statistics.median, zip(*pairs))
    with tempfile.TemporaryDirectory() as empty:
        cold = wall_seconds(running, NUMBA_CACHE_DIR=empty)
    against = f"importing Numba, pygame and pydantic: {imports:.2f} s"
    return [
        Row("a warm `animat run avoid`", f"{warm:.2f} s", against, warm / imports, 2, at_most=True),
        Row("the first `animat run avoid`", f"{cold:.0f} s", "12 s", cold / 12, 1, at_most=True),
    ]
