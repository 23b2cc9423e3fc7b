"""Small charts of the metrics through time, with a line for each robot and a mark for each event."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import brief, round_up
from animat.app.viewer.session.history import EXPLORING, EXPLORING_COLLISIONS, History
from animat.app.viewer.theme import (
    CHANCE,
    FAINT,
    GOLD,
    GOLD_INK,
    MUTED,
    RULED,
    SMALL,
    STRONG,
    TINY,
    Colour,
    tint,
)
from animat.interfaces.metrics import EPISODE_METRICS, Metric


@dataclass(frozen=True)
class Line:
    """One robot of one run."""

    name: str
    colour: Colour
    history: History
    robot: int

    @property
    def metrics(self) -> list[Metric]:
        simulation = self.history.simulation
        explores = simulation.agents[self.robot].trail.explored_steps > 0
        return [m for m in simulation.reported(self.robot) if m not in EPISODE_METRICS] + [
            EXPLORING
        ] * explores


def charted(line: Line, most: int) -> list[Metric]:
    """The metrics that say most about learning, in the order in which they are reported."""
    metrics = line.metrics
    beside = ["exploring"] * (metrics[0].name == "collisions")  # it causes most of the early ones
    wanted = (
        metrics[0].name,
        "success_rate",
        "collisions",
        "forward",
        *beside,
        "error",
        "reward",
        "rules",
        "cells",
    )
    by_worth = sorted(metrics, key=lambda m: wanted.index(m.name) if m.name in wanted else len(wanted))
    return [metric for metric in metrics if metric in by_worth[:most]]


def draw_charts(
    canvas: Canvas, lines: Sequence[Line], most: int, marks: Sequence[tuple[int, str]], last: int
) -> None:
    """The first line leads. A mark is a step and a word. `last` is the furthest step so far."""
    steps, metrics = lines[0].history.simulation.scenario.steps, charted(lines[0], most)
    columns = 2 if len(metrics) == 4 else min(3, len(metrics))
    rows = math.ceil(len(metrics) / columns)
    width, height = (canvas.box.width + 14) / columns, (canvas.box.height - 10) / rows
    end = min(round_up(max(last, 500)), steps if last <= steps else math.inf)
    for number, metric in enumerate(metrics):
        box = Box(number % columns * width, number // columns * height, width - 14, height - 7)
        plot = Box(box.x + 34, box.y + 25, box.width - 37, box.height - 29)
        _draw_marks(
            canvas,
            plot,
            [(plot.x + at / end * plot.width, word) for at, word in marks if at <= last],
            not number,
        )
        _draw_chart(canvas, box, plot, lines, metric, end)
        if number + columns >= len(metrics):
            canvas.text(f"step {_tick(end)}", (box.right - 3, box.bottom + 6), TINY, MUTED, RIGHT)


def _draw_chart(
    canvas: Canvas, box: Box, plot: Box, lines: Sequence[Line], metric: Metric, end: float
) -> None:
    """What a run did after the present step, before it was wound back, is drawn faintly."""
    curves = {line: line.history.curve(metric, line.robot) for line in lines if metric in line.metrics}
    values = np.concatenate([[0.0], *(values for _, values in curves.values())])
    low, high = -round_up(-values.min()), round_up(values.max())
    high = high if high > low else 1
    for level in dict.fromkeys((low, high, 0)):
        y = plot.bottom - (level - low) / (high - low) * plot.height
        canvas.rect(Box(plot.x, y, plot.width, max(1, 1 / canvas.scale)), RULED if level else FAINT)
        if level in (low, high) or min(y - plot.y, plot.bottom - y) > 11:
            canvas.text(_tick(level), (plot.x - 4, y), TINY, MUTED, RIGHT)
    latest, exploring = [], ""
    if metric.name == "collisions" and len(lines) == 1 and EXPLORING in lines[0].metrics:
        steps, heights = lines[0].history.curve(EXPLORING_COLLISIONS, lines[0].robot)
        if past := int(np.searchsorted(steps, lines[0].history.simulation.steps, "right")):
            xs, ys = (
                plot.x + steps[:past] / end * plot.width,
                plot.bottom - heights[:past] / high * plot.height,
            )
            canvas.polygon([(xs[0], plot.bottom), *zip(xs, ys), (xs[-1], plot.bottom)], tint(CHANCE, 0.35))
            exploring = f"{_figure(metric, heights[past - 1])} while exploring"
    for line, (steps, heights) in reversed(curves.items()):
        xs, ys = plot.x + steps / end * plot.width, plot.bottom - (heights - low) / (high - low) * plot.height
        every, past = (
            1 + int(2 * len(xs) / plot.width),
            int(np.searchsorted(steps, line.history.simulation.steps, "right")),
        )
        points = list(zip(xs.tolist(), ys.tolist()))
        colour = CHANCE if metric is EXPLORING and len(lines) == 1 else line.colour
        canvas.line(points[max(past - 1, 0) :: every], tint(colour, 0.3), 1.2)
        canvas.line(points[:past][::-every], colour, 1.8 if line is lines[0] else 1.2)
        if past:
            canvas.disc(points[past - 1], 2.5, colour)
            latest.append((_figure(metric, heights[past - 1]), colour))
    latest = latest[::-1][: 2 if len(lines) == 2 else 1]
    room = box.width - sum(canvas.measure(figure, STRONG) + 8 for figure, _ in latest)
    x = box.x + canvas.text(metric.name.replace("_", " "), (box.x, box.y + 9), SMALL, MUTED, width=room)
    for figure, colour in latest:
        x += canvas.text(figure, (x + 8, box.y + 9), STRONG, colour) + 8
    if canvas.measure(exploring, TINY) < box.right - x - 8:
        canvas.text(exploring, (x + 8, box.y + 9), TINY, CHANCE)


def _figure(metric: Metric, value: float) -> str:
    """A count is a whole number, and is 0 only if nothing was counted."""
    return brief(max(round(value), math.ceil(min(value, 1))) if metric.whole and not metric.over else value)


def _draw_marks(canvas: Canvas, plot: Box, marks: list[tuple[float, str]], labelled: bool) -> None:
    clear = plot.x  # labels begin to the right of this
    for x, word in sorted(marks):
        canvas.line([(x, plot.y), (x, plot.bottom)], tint(GOLD, 0.7))
        half = canvas.measure(word, TINY) / 2
        middle = min(max(x, plot.x + half + 1), plot.right - half)
        if labelled and middle - half > clear:
            canvas.text(word, (middle, plot.y + 8), TINY, GOLD_INK, CENTRE)
            clear = middle + half + 4


def _tick(value: float) -> str:
    return f"{brief(value / 1000)}k" if 1000 <= abs(value) < 10_000 else brief(value)
