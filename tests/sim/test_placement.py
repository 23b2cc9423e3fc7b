import math

import naive_geometry as naive
import pytest
from arenas import arena, count
from PIL import Image, ImageDraw

from animat.interfaces.world import Unbuildable

SCATTER = {"obstacles": [{"kind": "scatter"}]}
# The strip right of x = 4 is shut off, but for a slit narrower than the robot.
POCKET = [{"kind": "wall", "from": [4, 0], "to": [4, 2.9]}, {"kind": "wall", "from": [4, 3.1], "to": [4, 6]}]


def places(world, times=100):
    for _ in range(times):
        world.place(0, None)
        yield world.statuses[0].x, world.statuses[0].y


def test_random_starts_are_roomy_and_varied():
    worlds = [arena(SCATTER, {}, {}, seed=seed).world for seed in range(20)]
    starts = [(world.statuses[1].x, world.statuses[1].y) for world in worlds]
    assert all(naive.clearance(world, start, 1) >= 0.6 - 1e-9 for world, start in zip(worlds, starts))
    assert len(set(starts)) >= 18


def test_a_narrow_world_gives_the_best_start_there_is():
    found = list(places(arena({"size": [6, 0.5]}).world))
    assert {round(y, 6) for _, y in found} == {0.25}
    assert len(set(found)) > 20


def test_no_start_or_food_is_in_a_pocket():
    world = arena({"obstacles": POCKET, "food": 200}).world
    assert max(x for x, _ in places(world)) < 4
    assert world.food[:, 0].max() < 4


def test_food_is_on_the_side_of_a_given_start():
    assert arena({"obstacles": POCKET, "food": 50}, {"start": [5, 1]}).world.food[:, 0].min() > 4


def test_starts_follow_the_world_as_it_changes():
    world = arena({"obstacles": POCKET}).world
    for _ in range(3):
        world.remove("wall-1")
        assert max(x for x, _ in places(world)) > 4
        world.add(POCKET[0] | {"name": "wall-1"})
        assert max(x for x, _ in places(world)) < 4


def test_no_start_is_inside_a_filled_shape_larger_than_the_free_space():
    world = arena({"obstacles": [{"kind": "box", "at": [2, 3], "size": [5, 7]}]}).world
    assert min(x for x, _ in places(world)) > 5


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ([2, 2], "inside the obstacle 'block'"),
        ([3.05, 2], "inside the obstacle 'block'"),
        ([4.5, 4.5], "inside the obstacle 'circle-2'"),
        ([0.05, 5], "inside a wall"),
        ([7, 1], "outside the arena"),
        ([5, 1.1], "inside the robot 'r0'"),
    ],
)
def test_a_blocked_start_is_refused(start, cause):
    block = {"kind": "box", "at": [2, 2], "size": [2, 2], "name": "block"}
    mover = {"kind": "circle", "at": [4.5, 4.5], "radius": 1, "velocity": [1, 0]}
    with pytest.raises(Unbuildable, match=cause) as error:
        arena({"obstacles": [block, mover]}, {"start": [5, 1]}, {"start": start})
    assert error.value.violation[0] == ("robots", "r1", "start")


@pytest.mark.parametrize(
    ("world", "robot", "cause"),
    [
        ({"size": [0.2, 0.2]}, {}, "no free place for a robot"),
        ({"size": [1, 1], **SCATTER}, {"start": [0.5, 0.5]}, "no room to scatter"),
        ({"food": {"at": [[9, 9]]}}, {}, "outside the arena"),
    ],
)
def test_a_world_with_no_room_is_refused(world, robot, cause):
    with pytest.raises(Unbuildable, match=cause):
        arena(world, robot)


def test_a_packed_room_still_takes_its_robots():
    world = arena({"size": [2, 2]}, *[{}] * 20).world
    assert all(naive.clearance(world, (s.x, s.y), n) >= 0.12 - 1e-9 for n, s in enumerate(world.statuses))


def test_scatter_keeps_clear_of_starts_and_routes():
    patrol = {"kind": "circle", "at": [1, 5], "radius": 0.3, "waypoints": [[5, 5]], "name": "patrol"}
    world = arena({"obstacles": [{"kind": "scatter", "count": 150}, patrol]}, {"start": [3, 2]}).world
    boxes = [outline for name, outline in world.outlines().items() if name != "patrol"]
    assert len(boxes) == 150
    assert min(naive.distance((3, 2), box) for box in boxes) >= 0.6
    assert min(naive.distance((x / 4, 5), box) for x in range(4, 21) for box in boxes) >= 0.3


def test_the_worlds_seed_fixes_the_room_but_not_the_start():
    one, other = (arena(SCATTER | {"seed": 7}, seed=seed).world for seed in (1, 2))
    assert one.obstacles() == other.obstacles() != arena(SCATTER, seed=1).world.obstacles()
    assert one.statuses[0].heading != other.statuses[0].heading


def test_cells_are_counted_afresh_in_each_window():
    loop = arena(SCATTER, control="reflex")
    for _ in range(3):
        before = count(loop, "cells")
        loop.run(1000)
        visited = {(math.floor(x / 0.5), math.floor(y / 0.5)) for x, y in loop.agents[0].trail.steps[:, :2]}
        assert count(loop, "cells") - before == len(visited) > 20


def test_scatter_keeps_clear_of_goals_and_placed_food():
    targets = {
        "food": {"at": [[1, 1]]},
        "regions": [{"name": "home", "at": [4, 4], "radius": 1, "goal": True}],
    }
    world = arena({"obstacles": [{"kind": "scatter", "count": 300}], **targets}, {"start": [1, 4]}).world
    assert world.obstacle_at(1, 1, 0.29) is world.obstacle_at(4, 4, 0.29) is None


@pytest.mark.parametrize(
    ("squares", "inside"),
    [
        ([(20, 80), (32, 68)], lambda edge: 20 < edge < 32),  # a track
        ([(20, 80), (26, 74)], lambda edge: 20 < edge < 26),  # one that is smaller than its infield
        ([(42, 58)], lambda edge: edge < 42),  # a hollow rock
    ],
)
def test_a_random_start_on_a_map_is_within_walls_if_they_enclose_much(tmp_path, squares, inside):
    image = Image.new("L", (100, 100), 255)
    for low, high in squares:
        ImageDraw.Draw(image).rectangle((low, low, high - 1, high - 1), outline=0)
    image.save(tmp_path / "map.png")
    world = arena({"map": {"file": tmp_path / "map.png", "resolution": 0.2}}).world
    assert all(inside(min(x, y, 20 - x, 20 - y) / 0.2) for x, y in places(world))


def test_a_scatter_keeps_to_its_area():
    world = arena({"obstacles": [{"kind": "scatter", "count": 50, "area": [[4, 1], [2, 2]]}]}).world
    assert all(2 <= x <= 4 and 1 <= y <= 2 for x, y in (shape.at for shape in world.obstacles()))
