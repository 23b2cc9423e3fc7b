"""Where a disc that follows a circular arc first meets a capsule.

An arc starts along the x axis with curvature k, positive to the left. After a length s, its *tangent length*
is t = (2 / k) tan(k s / 2), and its end is at (t, k t^2 / 2) / (1 + k^2 t^2 / 4). In t, meeting a line or a
circle is a quadratic equation, which stays accurate as k goes to 0. It holds for less than half a turn.
"""

import math

from animat.jit.compiler import jitable
from animat.sim.geometry.capsules import FAR, Capsule, seen_from

Arc = tuple[float, float, float, float, float]  # its start's x and y, its unit direction, and its curvature


@jitable
def _arc_end(curvature: float, tangent: float) -> tuple[float, float]:
    """How far ahead of its start an arc ends, and how far to the left."""
    bend = curvature * tangent / 2
    ahead = tangent / (1 + bend * bend)
    return ahead, ahead * bend


@jitable
def arc_travel(capsule: Capsule, arc: Arc, margin: float) -> float:
    """The tangent length at which a disc of radius `margin` meets a capsule, or FAR.

    A disc that already touches goes nowhere if it heads further in, and is free to leave.
    """
    from_x, from_y, dx, dy, k = arc
    x, y, ux, uy, length, radius = seen_from(capsule, from_x, from_y, dx, dy)
    radius, first = radius + margin, FAR
    for along in (0.0, length):  # its round ends
        end_x, end_y = x + along * ux, y + along * uy
        outside = max(end_x * end_x + end_y * end_y - radius * radius, 0.0)
        first = min(first, _entry(1 - k * end_y + outside * k * k / 4, end_x, outside))
    for side in (1.0, -1.0):  # its straight sides
        normal_x, normal_y = -side * uy, side * ux
        height = -(x * normal_x + y * normal_y) - radius
        if height >= -radius and 0 <= -(x * ux + y * uy) <= length:
            height = max(height, 0.0)
        tangent = _entry(k * normal_y / 2 + height * k * k / 4, -normal_x / 2, height)
        if tangent < first:
            ahead, left = _arc_end(k, tangent)
            if 0 <= (ahead - x) * ux + (left - y) * uy <= length:
                first = tangent
    return first


@jitable
def _entry(a: float, b: float, c: float) -> float:
    """The t >= 0 at which a t^2 - 2 b t + c turns negative, or FAR."""
    discriminant = b * b - a * c
    if discriminant < 0:
        return FAR
    # Two forms of one root. Each avoids subtracting nearly equal numbers.
    if b > 0:
        return c / (b + math.sqrt(discriminant)) if c >= 0 else FAR
    return (b - math.sqrt(discriminant)) / a if a < 0 else FAR
