"""Learning curves, drawn by Matplotlib."""

import io
import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from animat.app.report.markup import Markup, css
from animat.app.viewer import theme
from animat.scenarios.runs.result import figure as in_digits
from animat.scenarios.sweeps.curves import Curve

_HUES = (
    theme.INPUT,
    theme.HARM,
    theme.OUTPUT,
    theme.INTERNAL,
    theme.GOLD,
    (86, 180, 233),
    theme.INK,
    theme.SOLID,
)
COLOURS = [css(hue) for hue in _HUES]
WIDE_RANGE = 30  # curves this many times apart get a logarithmic axis

_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def draw_curves(axes: Axes, curves: Mapping[str, Curve]) -> None:
    """Each curve, by its colour, as a median in a band."""
    for colour, curve in curves.items():
        axes.fill_between(curve.steps, curve.low, curve.high, color=colour, alpha=0.16, linewidth=0)
        dot = "o" if len(curve.steps) < 4 else ""
        axes.plot(curve.steps, curve.median, color=colour, linewidth=1.6, marker=dot, markersize=4)
    _scale(axes, list(curves.values()))
    _dress(axes)


def _dress(axes: Axes) -> None:
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(css(theme.FAINT))
    axes.tick_params(which="both", length=0, labelsize=9, labelcolor=css(theme.MUTED), pad=4)
    axes.grid(axis="y", color=css(theme.RULED), linewidth=0.7)
    axes.set_axisbelow(True)


def _scale(axes: Axes, curves: Sequence[Curve]) -> None:
    """A figure that is never negative is drawn from 0."""
    sizes = [size for curve in curves if (size := float(np.abs(curve.median).mean()))]
    top = max(curve.high.max() for curve in curves) or 1
    if min(curve.low.min() for curve in curves) < 0:
        return
    if sizes and max(sizes) > WIDE_RANGE * min(sizes):
        linear = 10.0 ** round(math.log10(min(sizes)))
        axes.set_yscale("symlog", linthresh=linear, linscale=0.6)
        axes.set_ylim(-linear / 10, 1.4 * top)
    else:
        axes.set_ylim(-0.02 * top, 1.06 * top)


def _short(value: float) -> str:
    if abs(value) >= 1e6:
        return f"{value / 1e6:g}M"
    if abs(value) >= 1e3:
        return f"{value / 1e3:g}k"
    return f"{value + 0.0:g}"


def chart(curves: Mapping[str, Curve], marks: Mapping[int, str]) -> Markup:
    """An inline SVG. `marks` has a label for each step at which something happened."""
    figure, axes = _blank()
    for step, label in marks.items():
        axes.axvline(step, color=css(theme.MUTED), linewidth=0.8, linestyle=(0, (3, 2)))
        above = axes.get_xaxis_transform()
        axes.text(step, 1.02, label, transform=above, ha="center", size=8, color=css(theme.MUTED))
    draw_curves(axes, curves)
    return _inline(figure, axes, "steps")


def bounded_chart(
    values: Mapping[int, float], limits: Mapping[str, float], span: tuple[int, int], across: str
) -> Markup:
    """One run's curve, with a line for each bound over the span that it applies to."""
    figure, axes = _blank((5.6, 3.9), (0.1, 0.12, 0.87, 0.84))
    line = np.array([*values.values()], float)
    axes.axvspan(*span, color=css(theme.GOLD), alpha=0.13, linewidth=0)
    if values:
        draw_curves(axes, {COLOURS[0]: Curve(np.array([*values]), line, line, line)})
    counted = [value for step, value in values.items() if span[0] < step <= span[1]]
    levels = [0.0, *(counted or line), *limits.values()]  # a wild start may run off the chart
    margin = (max(levels) - min(levels)) or 1
    axes.set_ylim(min(levels) - 0.04 * margin, max(levels) + 0.3 * margin)
    axes.set_xlim(0, 1.02 * max([span[1], *values]))
    for name, limit in limits.items():
        axes.plot(span, (limit, limit), color=css(theme.HARM), linewidth=1.6, linestyle=(0, (4, 2)))
        words = f"expected {name.replace('_', ' ')} {in_digits(limit)}"
        side = "right" if span[1] > axes.get_xlim()[1] / 2 else "left"
        at = span[side == "right"], limit
        axes.annotate(words, at, (0, 4), textcoords="offset points", ha=side, size=9, color=css(theme.HARM))
    return _inline(figure, axes, across)


def lines_chart(lines: Mapping[str, Mapping[int, float]]) -> Markup:
    """Plain lines through time, each by its colour."""
    figure, axes = _blank((10, 3.6), (0.05, 0.13, 0.93, 0.84))
    for colour, line in lines.items():
        axes.plot([*line], [*line.values()], color=colour, linewidth=1.6)
    _dress(axes)
    return _inline(figure, axes, "steps")


def shades(count: int) -> list[str]:
    """Colours in order, for lines that have one."""
    return [to_hex(colormaps["turbo"](share)) for share in np.linspace(0.05, 0.95, count)]


def _blank(
    inches: tuple[float, float] = (3.7, 2.45),
    box: tuple[float, float, float, float] = (0.14, 0.18, 0.82, 0.73),
) -> tuple[Figure, Axes]:
    figure = Figure(figsize=inches)
    return figure, figure.add_axes(box)


def _inline(figure: Figure, axes: Axes, across: str) -> Markup:
    axes.set_xlabel(across, size=9, color=css(theme.MUTED), labelpad=2)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "animat"}):
        figure.savefig(text := io.StringIO(), format="svg", transparent=True, metadata=_NO_METADATA)
    svg = text.getvalue()
    # In a page it needs no prologue or namespaces, and the names of its groups would clash.
    svg = re.sub(r' xmlns\S*="[^"]*"|(?<=<g) id="[^"]*"', "", svg[svg.index("<svg") :])
    return Markup(re.sub(r"\s+", " ", svg))
