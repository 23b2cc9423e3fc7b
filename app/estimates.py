"""A sweep's estimates in words, for the terminal and the report."""

from animat.scenarios.runs.result import figure
from animat.scenarios.sweeps.bootstrap import Estimate
from animat.scenarios.sweeps.scores import ROOM_STEPS

ENOUGH_SEEDS = 10
UNITS = "Counts and sums are per 1,000 steps."


def caveat(seeds: int) -> str:
    return f" With under {ENOUGH_SEEDS} seeds, intervals are too narrow." * (1 < seeds < ENOUGH_SEEDS)


def span_title(span: str, rooms: int) -> str:
    if span == "final":
        return "Over the last quarter of the steps"
    return f"Frozen, in {rooms:,} unseen room{'s' * (rooms > 1)} of {ROOM_STEPS:,} steps"


def median(estimate: Estimate, signed: bool = False) -> str:
    return _figure(estimate.median, signed)


def interval(estimate: Estimate, signed: bool = False) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{_figure(estimate.low, signed)} to {_figure(estimate.high, signed)}"


def _figure(value: float, signed: bool) -> str:
    return "+" * (signed and value > 0) + figure(value)
