"""Slow, plain geometry to compare the arena with. It shares no formula with it."""

import math
from itertools import pairwise

import numpy as np


def edges(outline):
    points = outline.points
    return [(points[0], points[-1])] if len(points) < 3 else list(pairwise((*points, points[0])))


def to_segment(point, start, end):
    point, start, end = complex(*point), complex(*start), complex(*end)
    share = ((point - start) / (end - start)).real if start != end else 0
    return abs(point - start - min(max(share, 0), 1) * (end - start))


def inside(point, outline):
    turns = (
        np.angle((complex(*b) - complex(*point)) / (complex(*a) - complex(*point))) for a, b in edges(outline)
    )
    return len(outline.points) > 2 and abs(sum(turns)) > math.pi


def distance(point, outline):
    """Negative inside."""
    nearest = min(to_segment(point, *edge) for edge in edges(outline)) - outline.radius
    return -nearest if inside(point, outline) else nearest


def clearance(world, point, robot=0):
    """From a point to the room's walls, the obstacles and the other robots."""
    (x, y), (_, _, width, height) = point, world.bounds
    others = [
        math.dist(point, (status.x, status.y)) - radius
        for number, (status, radius) in enumerate(zip(world.statuses, world.radii))
        if number != robot
    ]
    return min(x, y, width - x, height - y, *others, *(distance(point, o) for o in world.outlines().values()))


def march(world, x, y, radians, margin, limit):
    """How far a disc goes: it can always advance by its clearance."""
    length = 0.0
    while length < limit:
        room = clearance(world, (x + length * math.cos(radians), y + length * math.sin(radians))) - margin
        if room < 1e-7:
            return length
        length += room
    return limit
