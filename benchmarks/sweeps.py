"""What a sweep gains from a second core. It is by the clock, so keep the machine quiet."""

from start_up import ANIMAT, wall_seconds
from table import Row

RUNS = 200


def measure():
    command = [*ANIMAT, "sweep", "avoid", "--seeds", f"1..{RUNS}", "--jobs"]
    one, two = map(min, zip(*([wall_seconds([*command, jobs]) for jobs in "12"] for _ in range(3))))
    work = f"`animat sweep` of {RUNS} runs, start-up included"
    yield Row(work, f"{two:.2f} s on two cores", f"{one:.2f} s on one", one / two, 1.7)
