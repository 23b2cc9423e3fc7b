"""What a sweep gains from a second core, and what it costs beyond its runs. It needs a quiet machine."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

from table import Row

from animat.app.report import write_report
from animat.scenarios import Simulation, load, sweep

RUNS = 200
MANY = 10_000
SHORT = 2000  # steps

# Its own peak comes from Linux's /proc, because `ru_maxrss` is inherited from the process that started it.
_PEAK = """
import re, resource
from animat.app.cli import main
try:
    main()
finally:
    own = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
    print(int(own) + resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*arguments: str) -> int:
    """Run `animat sweep avoid` in a new process. Gives its peak memory plus its largest worker's, in kB."""
    program = [sys.executable, "-c", _PEAK, "sweep", "avoid", *arguments]
    return int(subprocess.run(program, check=True, capture_output=True, text=True).stdout.split()[-1])


def second_core(work: str, on: Callable[[int], object]) -> Row:
    times = [[timed(lambda: on(jobs)) for jobs in (1, 2)] for _ in range(3)]  # noqa: B023
    one, two = map(min, zip(*times))
    return Row(work, f"{two:.2f} s on two cores", f"{one:.2f} s on one", one / two, 1.7)


def overhead() -> Row:
    scenario, bare, swept = load("avoid", {"steps": SHORT}), [], []

    def plain_loop() -> None:
        for seed in range(MANY):
            simulation = Simulation(scenario.with_seed(seed))
            simulation.step(SHORT)
            bare.append(simulation.result().digest)

    with tempfile.TemporaryDirectory() as folder:

        def whole_sweep() -> None:
            swept.append(sweep(scenario, range(MANY), out=folder, jobs=1))
            write_report(swept[0])

        alone, ours = timed(plain_loop), timed(whole_sweep)
        assert [run.result.digest for run in swept[0]] == bare
    work = f"{MANY:,} runs of {SHORT:,} steps on one worker, with CSV and report"
    return Row(work, f"{ours:.1f} s", f"{alone:.1f} s in a plain loop", ours / alone, 1.2, at_most=True)


def memory() -> Row:
    peaks = []
    for runs in (MANY // 10, MANY):
        with tempfile.TemporaryDirectory() as folder:
            peaks.append(command("--seeds", f"1..{runs}", "--set", "steps=1000", "--out", folder) / 1024)
    few, many = peaks
    against = f"{few:.0f} MB for {MANY // 10:,}"
    return Row(f"Peak memory of a sweep of {MANY:,} runs", f"{many:.0f} MB", against, many / few, 1.1, True)


def measure() -> list[Row]:
    Simulation(load("avoid"))  # compile
    return [
        second_core(f"{RUNS} runs of `avoid`", lambda jobs: sweep("avoid", range(RUNS), jobs=jobs)),
        second_core(
            "The same as a command, start-up included",
            lambda jobs: command("--seeds", f"0..{RUNS - 1}", "--jobs", str(jobs)),
        ),
        overhead(),
        memory(),
    ]


if __name__ == "__main__":
    print(*measure(), sep="\n")
