"""Capsules: the points within a radius of a segment. Every wall, edge, disc and robot is one.

One formula says how far a ray, or a disc, can travel before it meets a capsule, so beams agree with
contact. The formulas take eight rays or eight capsules at once, or plain numbers.
"""

import math

from animat.jit.arrays import Floats2D, floats
from animat.jit.compiler import jitable
from animat.jit.lanes import Lanes, maximum, minimum, sqrt, where

# The columns of a table of capsules. WINDING is +1 or -1 on the edges of filled shapes, else 0.
X, Y, UX, UY, LENGTH, RADIUS, END_Y, WINDING = range(8)
COLUMNS = 8

SKIN = 1e-8  # metres, and well above rounding error: beams are this thick, so none slips through a corner
FAR = 1e18

Capsule = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]  # a table's first six columns


@jitable
def write_capsule(table: Floats2D, row: int, segments: Floats2D, number: int) -> None:
    """A segment is (x0, y0, x1, y1, radius, filled). A filled shape lies to the left of its edges."""
    x, y, end_y = segments[number, 0], segments[number, 1], segments[number, 3]
    dx, dy = segments[number, 2] - x, end_y - y
    length = math.sqrt(dx * dx + dy * dy)
    table[row, X], table[row, Y], table[row, END_Y] = x, y, end_y
    table[row, UX], table[row, UY] = (dx / length, dy / length) if length else (1.0, 0.0)
    table[row, LENGTH], table[row, RADIUS] = length, segments[number, 4]
    table[row, WINDING] = segments[number, 5] if dy < 0 else -segments[number, 5]


def table_of(segments: Floats2D) -> Floats2D:
    table = floats(len(segments), COLUMNS)
    for row in range(len(segments)):
        write_capsule(table, row, segments, row)
    return table


@jitable
def capsule_at(table: Floats2D, row: int) -> Capsule:
    return (
        table[row, X],
        table[row, Y],
        table[row, UX],
        table[row, UY],
        table[row, LENGTH],
        table[row, RADIUS],
    )


@jitable
def seen_from(capsule: Capsule, x: float, y: float, cos: float, sin: float) -> Capsule:
    """A capsule in the frame of one who stands at a point and faces a direction."""
    start_x, start_y, ux, uy, length, radius = capsule
    dx, dy = start_x - x, start_y - y
    return dx * cos + dy * sin, dy * cos - dx * sin, ux * cos + uy * sin, uy * cos - ux * sin, length, radius


@jitable
def extent_of(capsule: Capsule, margin: float) -> tuple[float, float, float, float]:
    """Left, bottom, right and top, with a margin."""
    x, y, ux, uy, length, radius = capsule
    end_x, end_y, pad = x + ux * length, y + uy * length, radius + margin
    return min(x, end_x) - pad, min(y, end_y) - pad, max(x, end_x) + pad, max(y, end_y) + pad


@jitable
def offset(capsule: Capsule, x: float, y: float) -> tuple[Lanes, Lanes]:
    """From the nearest point of a capsule's segment to a point."""
    start_x, start_y, ux, uy, length, _ = capsule
    dx, dy = x - start_x, y - start_y
    along = minimum(maximum(dx * ux + dy * uy, 0.0), length)
    return dx - along * ux, dy - along * uy


@jitable
def gap(capsule: Capsule, x: float, y: float) -> Lanes:
    """From a point to a capsule's surface; negative inside."""
    dx, dy = offset(capsule, x, y)
    return sqrt(dx * dx + dy * dy) - capsule[RADIUS]


@jitable
def within(capsule: Capsule, x: float, y: float, reach: float) -> Lanes:
    dx, dy = offset(capsule, x, y)
    limit = capsule[RADIUS] + reach
    return dx * dx + dy * dy <= limit * limit


@jitable
def travel(capsule: Capsule, x: float, y: float, dx: Lanes, dy: Lanes, margin: float) -> Lanes:
    """How far a disc of radius `margin` goes along a unit direction before it meets a capsule, or FAR.

    A disc that already touches goes nowhere if it heads further in, and is free to leave.
    """
    start_x, start_y, ux, uy, length, radius = capsule
    radius = radius + margin
    # Work in the capsule's frame, with `across` and `closing` measured towards its line.
    along, side = (x - start_x) * ux + (y - start_y) * uy, (y - start_y) * ux - (x - start_x) * uy
    sign = where(side < 0.0, -1.0, 1.0)
    across, sliding, closing = side * sign, dx * ux + dy * uy, (dx * uy - dy * ux) * sign
    # The ray comes within the radius of that line here. It can hit only the nearest of the capsule's discs.
    entry = along + sliding * (maximum(across - radius, 0.0) / maximum(closing, 1e-30))
    centre = minimum(maximum(entry, 0.0), length)
    ahead = (centre - along) * sliding + across * closing
    aside = (centre - along) * closing - across * sliding
    chord = radius * radius - aside * aside
    hit = (ahead > 1e-12) & ((chord >= 0.0) | ((centre == entry) & (closing > 0.0)))
    return where(hit, maximum(ahead - sqrt(maximum(chord, 0.0)), 0.0), FAR)


@jitable
def crossing(table: Floats2D, row: int, y: float) -> float:
    """The x at which the edge of a filled shape crosses a level, or FAR if it does not."""
    if table[row, WINDING] == 0 or (table[row, Y] > y) == (table[row, END_Y] > y):
        return FAR
    return float(table[row, X] + (y - table[row, Y]) * table[row, UX] / table[row, UY])


@jitable
def clearance(table: Floats2D, first: int, stop: int, x: float, y: float, outside: float) -> float:
    """From a point to some rows; negative inside a filled shape. `outside` is 1 if all around is solid."""
    nearest, winding = FAR, outside
    for row in range(first, stop):
        if table[row, RADIUS] >= 0:
            nearest = min(nearest, gap(capsule_at(table, row), x, y))
            if crossing(table, row, y) < x:
                winding += table[row, WINDING]
    return -abs(nearest) if winding > 0 else nearest
