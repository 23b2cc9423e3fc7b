"""Results and sweeps as tidy pandas tables: a row for each observation, a column for each figure."""

import math
from collections.abc import Iterator
from functools import singledispatch
from typing import Any

from animat.files.documents import as_typed
from animat.interfaces.metrics import WINDOW
from animat.scenarios.runs.result import Figures, Result
from animat.scenarios.sweeps.sweeping import Sweep

Row = dict[str, Any]


def to_frame(thing: Result | Sweep) -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("to_frame() needs the `notebook` extra: pip install pandas") from None
    return pandas.DataFrame(list(_rows(thing)))


@singledispatch
def _rows(thing: Any) -> Iterator[Row]:
    raise TypeError(f"{type(thing).__name__} has no table")


@_rows.register
def _windows(result: Result) -> Iterator[Row]:
    """A row for each robot and window of 1,000 steps."""
    for agent in result.agents:
        for window, figures in enumerate(agent.windows, 1):
            yield {"seed": result.seed, "agent": agent.name, "step": window * WINDOW} | _columns(figures)


@_rows.register
def _runs(sweep: Sweep) -> Iterator[Row]:
    """A row for each run and robot, with the names of `runs.csv`."""
    varied = {variant.label: variant.varied for variant in sweep.variants}
    for run in sweep:
        settings = {key: _setting(value) for key, value in varied[run.variant].items()}
        start = {"variant": run.variant, **settings, "seed": run.seed}
        if run.result is None:
            yield start | {"error": run.error}
            continue
        for robot, agent in enumerate(run.result.agents):
            figures = _columns(run.final[robot], "final_")
            figures |= _columns(run.unseen[robot], "unseen_") if run.unseen else {}
            figures |= _columns(agent.totals, "total_")
            yield start | {"agent": agent.name} | figures | {"digest": run.result.digest, "error": None}


def _columns(figures: Figures, prefix: str = "") -> Row:
    return {prefix + name: math.nan if value is None else value for name, value in figures.items()}


def _setting(value: Any) -> Any:
    """A list or mapping becomes text, so that rows can be grouped by it."""
    return as_typed(value) if isinstance(value, list | tuple | dict) else value
