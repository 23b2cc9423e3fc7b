import heapq
import itertools
import math

import naive_geometry as naive
import numpy as np
import pytest
from arenas import arena

RADIUS = 0.12
HOME = {"name": "home", "at": [5, 1], "radius": 0.25, "goal": True}


def shortest(obstacles, start, goal=HOME):
    return arena({"obstacles": obstacles, "regions": [goal]}, {"start": start}).world.shortest_path(0)


def wall_with_gap(low, high):
    return [
        {"kind": "wall", "from": [3, 0], "to": [3, low]},
        {"kind": "wall", "from": [3, high], "to": [3, 6]},
    ]


def by_sight_lines(world, start):
    """Dijkstra's algorithm over points that ring each circle, joined wherever the robot can go straight."""
    circles = [(shape.at, shape.radius + RADIUS) for shape in world.obstacles()]
    ring = [(math.cos(n * math.pi / 8), math.sin(n * math.pi / 8)) for n in range(16)]
    points = [(x + 1.021 * r * c, y + 1.021 * r * s) for (x, y), r in circles for c, s in ring]
    points = np.array([start, *(p for p in points if naive.clearance(world, p) >= RADIUS), HOME["at"]])
    centres, radii = np.array([c for c, _ in circles]), np.array([r for _, r in circles])
    queue, done = [(0.0, 0)], set()
    while queue:
        length, here = heapq.heappop(queue)
        if here == len(points) - 1:
            return length - HOME["radius"]
        if here not in done:
            done.add(here)
            ways, towards = points - points[here], centres - points[here]
            along = (ways @ towards.T / ((ways**2).sum(axis=1, keepdims=True) + 1e-18)).clip(0, 1)
            clear = (np.linalg.norm(towards - along[..., None] * ways[:, None], axis=2) >= radii).all(axis=1)
            for there in np.flatnonzero(clear):
                heapq.heappush(queue, (length + math.hypot(*ways[there]), there))
    return None


@pytest.mark.parametrize("start", [(1, 1), (5, 5.5), (1, 5), (0.12, 3), (4.6, 1.2)])
def test_in_the_open_the_path_is_a_straight_line(start):
    assert shortest([], start) == pytest.approx(math.dist(start, HOME["at"]) - 0.25, abs=0.04)


@pytest.mark.parametrize("seed", range(8))
def test_paths_round_circles_agree_with_lines_of_sight(seed):
    scatter = {"kind": "scatter", "count": 14, "shape": "circle", "size": [0.4, 1.2]}
    world = arena({"obstacles": [scatter], "regions": [HOME]}, {"start": [1, 5]}, seed=seed).world
    assert world.shortest_path(0) == pytest.approx(by_sight_lines(world, (1, 5)), rel=0.04)


@pytest.mark.parametrize(("low", "spare"), [*itertools.product((4.0, 4.007, 4.016, 4.022), (0.002, -0.02))])
def test_a_gap_is_open_just_if_the_robot_fits(low, spare):
    length = shortest(wall_with_gap(low, low + 2 * RADIUS + spare), (1, 1))
    assert length == (
        pytest.approx(2 * math.hypot(2, low + RADIUS - 1) - 0.25, rel=0.03) if spare > 0 else None
    )


def test_the_path_follows_the_world_as_it_changes():
    world = arena({"regions": [HOME]}, {"start": [1, 1]}).world
    direct = world.shortest_path(0)
    name = world.add({"kind": "wall", "from": [3, 0], "to": [3, 4]})
    assert world.shortest_path(0) > direct + 3
    world.remove(name)
    assert world.shortest_path(0) == direct
    world.put_goal("home", (2, 1))
    assert world.shortest_path(0) == pytest.approx(0.75, abs=0.02)
