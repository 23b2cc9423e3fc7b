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


def on_arc(x, y, radians, length, turn):
    """The pose after an arc, by the chord that spans it."""
    chord = length * np.sinc(turn / (2 * math.pi))
    return x + chord * math.cos(radians + turn / 2), y + chord * math.sin(radians + turn / 2), radians + turn


def march_arc(world, pose, length, turn, margin):
    """The share of an arc that a disc can follow."""
    share = 0.0
    while share < 1:
        room = clearance(world, on_arc(*pose, share * length, share * turn)[:2]) - margin
        if room < 1e-7:
            return share
        share += room / abs(length)
    return 1.0


def march_among(bodies, x, y, radians, speed, margin, limit):
    """How far a disc goes at a speed, among outlines that each keep a velocity."""
    fastest = speed + max(math.hypot(*velocity) for _, velocity in bodies)
    time = 0.0
    while speed * time < limit:
        point = x + speed * time * math.cos(radians), y + speed * time * math.sin(radians)
        room = (
            min(distance(point, shape.shifted(vx * time, vy * time)) for shape, (vx, vy) in bodies) - margin
        )
        if room < 1e-7:
            return speed * time
        time += room / fastest
    return limit


def _cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def apart(one, other):
    """The distance between two outlines; negative if they overlap."""
    for a, b in edges(one):
        for c, d in edges(other):
            if _cross(a, b, c) * _cross(a, b, d) < 0 and _cross(c, d, a) * _cross(c, d, b) < 0:
                depths = [
                    to_segment(p, *edge) for p, edge in ((a, (c, d)), (b, (c, d)), (c, (a, b)), (d, (a, b)))
                ]
                return -min(depths) - one.radius - other.radius
    return min(distance(point, b) - a.radius for a, b in ((one, other), (other, one)) for point in a.points)


def solids(world, but=None):
    """The room's walls, the obstacles, the pucks and the robots but one."""
    from animat.sim.geometry.shapes import Outline

    _, _, width, height = world.bounds
    room = [Outline(edge) for edge in edges(Outline(((0, 0), (width, 0), (width, height), (0, height))))]
    robots = [world.outline(number) for number in range(len(world.radii)) if number != but]
    return [*room, *world.outlines().values(), *pucks(world), *robots]


def pucks(world):
    return [figure.outline for figure in world.loose_figures() if figure.role == "puck"]


def march_outline(outline, others, pose, length, turn):
    """The share of an arc that an outline can follow. No point of it is faster than `fastest`."""
    share, fastest = 0.0, abs(length) + abs(turn) * outline.extent
    while share < 1:
        here = outline.posed(*on_arc(*pose, share * length, share * turn))
        room = min(apart(here, other) for other in others)
        if room < 1e-6:
            return share
        share += room / fastest
    return 1.0


def echo(others, x, y, radians, width, reach):
    """The nearest of many points along the outlines that lie in a cone."""
    points = []
    for outline in others:
        for start, end in edges(outline):
            line = np.linspace(complex(*start), complex(*end), 4000)
            side = 1j * outline.radius * np.exp(1j * np.angle(line[-1] - line[0]))
            rim = outline.radius * np.exp(2j * np.pi * np.linspace(0, 1, 4000))
            points += [line + side, line - side, line[0] + rim, line[-1] + rim]
    seen = (np.concatenate(points) - complex(x, y)) * np.exp(-1j * radians)
    nearest = np.abs(seen[np.abs(np.angle(seen)) <= width / 2]).min(initial=reach)
    for edge in (radians - width / 2, radians + width / 2):  # close by, the cone fits between the points
        length, room = 0.0, 1.0
        while length < min(nearest, 0.2) and room > 1e-6:
            room = min(
                distance((x + length * math.cos(edge), y + length * math.sin(edge)), o) for o in others
            )
            length += room
        nearest = nearest if room > 1e-6 else length
    return nearest
