"""Small charts of the metrics through time, with a line for each robot and a mark for each event."""

import math
from collections.abc import Sequence

import numpy as np

from animat.app.viewer.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.history import History
from animat.app.viewer.lettering import brief
from animat.app.viewer.theme import (
    FAINT,
    GOLD,
    GOLD_INK,
    MUTED,
    RULED,
    SMALL,
    STRONG,
    TINY,
    robot_colour,
    tint,
)
from animat.interfaces.metrics import EPISODE_METRICS, Metric

MOST_LINES = 8
MOST_MARKS = 40


def charted(history: History, focus: int, most: int) -> list[Metric]:
    """The metrics that say most about learning, in the order in which they are reported."""
    metrics = [metric for metric in history.simulation.reported(focus) if metric not in EPISODE_METRICS]
    wanted = (metrics[0].name, "collisions", "rules", "error", "forward", "reward", "cells")
    by_worth = sorted(metrics, key=lambda m: wanted.index(m.name) if m.name in wanted else len(wanted))
    return [metric for metric in metrics if metric in by_worth[:most]]


def draw_curves(
    canvas: Canvas, history: History, focus: int, most: int, marks: Sequence[tuple[int, str]] = ()
) -> None:
    """`marks` are the viewer's own events, as a step and a word; the scenario's are added."""
    simulation, metrics = history.simulation, charted(history, focus, most)
    events = [
        (step, simulation.scenario.events[n].kind) for step, n in simulation.timeline.fired[-MOST_MARKS:]
    ]
    columns = (
        3 if len(metrics) > 4 or (len(metrics) == 3 and canvas.box.height < 200) else min(2, len(metrics))
    )
    rows = math.ceil(len(metrics) / columns)
    width, height = (canvas.box.width + 14) / columns, (canvas.box.height - 8) / rows
    end = _round_up(max(simulation.steps, 500))
    end = min(end, simulation.scenario.steps) if simulation.steps <= simulation.scenario.steps else end
    for number, metric in enumerate(metrics):
        box = Box(number % columns * width, number // columns * height, width - 14, height - 4)
        _chart(canvas, box, history, metric, focus, end, [*events, *marks[-MOST_MARKS:]], number == 0)
        if number + columns >= len(metrics):
            canvas.text(f"step {_tick(end)}", (box.right - 3, box.bottom + 4), TINY, MUTED, RIGHT)


def _chart(
    canvas: Canvas,
    box: Box,
    history: History,
    metric: Metric,
    focus: int,
    end: float,
    marks: Sequence[tuple[int, str]],
    labelled: bool,
) -> None:
    simulation = history.simulation
    others = [r for r in range(min(len(simulation.agents), MOST_LINES)) if metric in simulation.reported(r)]
    curves = {robot: history.curve(metric, robot) for robot in (*(r for r in others if r != focus), focus)}
    values = np.concatenate([[0.0], *(values for _, values in curves.values())])
    low, high = -_round_up(-values.min()), _round_up(values.max())
    high = high if high > low else 1
    plot = Box(box.x + 34, box.y + 25, box.width - 37, box.height - 29)
    latest = brief(curves[focus][1][-1]) if len(curves[focus][1]) else ""
    room = box.width - canvas.measure(latest, STRONG) - 8
    used = canvas.text(metric.name.replace("_", " "), (box.x, box.y + 9), SMALL, MUTED, width=room)
    canvas.text(latest, (box.x + used + 7, box.y + 9), STRONG, robot_colour(focus))
    for level in dict.fromkeys((low, high, 0)):
        y = plot.bottom - (level - low) / (high - low) * plot.height
        canvas.rect(Box(plot.x, y, plot.width, max(1, 1 / canvas.scale)), RULED if level else FAINT)
        if level in (low, high) or min(y - plot.y, plot.bottom - y) > 11:
            canvas.text(_tick(level), (plot.x - 4, y), TINY, MUTED, RIGHT)
    _marks(canvas, plot, [(plot.x + step / end * plot.width, word) for step, word in marks], labelled)
    for robot, (steps, heights) in curves.items():
        xs, ys = plot.x + steps / end * plot.width, plot.bottom - (heights - low) / (high - low) * plot.height
        every = 1 + int(2 * len(xs) / plot.width)
        points = list(zip(xs[::-every].tolist(), ys[::-every].tolist()))
        colour = tint(robot_colour(robot), 1 if robot == focus else 0.8)
        canvas.line(points, colour, 1.8 if robot == focus else 1.2)
        if points:
            canvas.disc(points[0], 2.5, colour)


def _marks(canvas: Canvas, plot: Box, marks: list[tuple[float, str]], labelled: bool) -> None:
    clear = plot.x - 34  # labels begin to the right of this
    for x, word in sorted(marks):
        canvas.line([(x, plot.y), (x, plot.bottom)], tint(GOLD, 0.7))
        half = canvas.measure(word, TINY) / 2
        if labelled and x - half > clear:
            at = (min(x, plot.right - half), plot.y + 8)
            canvas.text(word.replace("_", " "), at, TINY, GOLD_INK, CENTRE)
            clear = x + half + 4


def _round_up(value: float) -> float:
    if value <= 0:
        return 0.0
    power = 10.0 ** math.floor(math.log10(value))
    return min(n * power for n in (1, 2, 3, 5, 10) if n * power >= value * (1 - 1e-9))


def _tick(value: float) -> str:
    return f"{brief(value / 1000)}k" if 1000 <= abs(value) < 10_000 else brief(value)
