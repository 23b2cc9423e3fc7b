import copy
from pathlib import Path

import pytest

from animat.files.errors import InputError
from animat.scenarios import Simulation, load
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint

HOME = {"name": "home", "at": [5, 5], "radius": 0.4, "goal": True}
COURSES = {
    "hall.yaml": "world: {size: [8, 2], regions: [{name: end, at: [7, 1], radius: 0.5, goal: true}]}\n"
    "robot: {start: [1, 1, 0]}",
    "boxes.yaml": "world: {obstacles: [{kind: scatter, count: 5}], food: 2, time_limit: 30}",
    "traffic.yaml": "world: {obstacles: [{kind: circle, at: [3, 3], radius: 0.3, velocity: [0.3, 0.1]}]}",
}
WANDERERS = [{"kind": "scatter", "count": 3, "speed": 0.3}, {"kind": "scatter", "count": 4, "name": "rubble"}]
WORLDS = {
    "courses": {"courses": ["courses/*.yaml"], "time_limit": 50},
    "courses renewed": {"courses": ["courses/*.yaml"], "time_limit": 50, "renew": True},
    "renewed": {"obstacles": WANDERERS, "food": 3, "regions": [HOME], "time_limit": 40, "renew": True},
    "periodic": {"obstacles": WANDERERS[1:], "renew": 70},
}


@pytest.fixture(autouse=True)
def _courses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("courses").mkdir()
    for name, text in COURSES.items():
        Path("courses", name).write_text(text)


def started(world, **keys):
    return Simulation(
        load({"world": world, "controller": "reflex", "robot": {"reward": {"progress": 1}}} | keys)
    )


def layout(world):
    return world.course.name, str(world.outlines(moving=False))


def layouts(simulation, episodes):
    for _ in range(episodes):
        simulation.world.restart(0)
        yield layout(simulation.world)


def test_each_episode_draws_a_course_with_its_own_keys():
    world, seen = started(WORLDS["courses"]).world, {}
    for _ in range(30):
        world.restart(0)
        seen[world.course.name] = (
            world.bounds[2],
            len(world.food),
            world.course.time_limit,
            len(world.obstacles()),
        )
        assert (world.statuses[0].x, world.statuses[0].y) == (1, 1) or world.course.name != "hall"
    assert seen == {"hall": (8, 0, 50, 0), "boxes": (6, 2, 30, 5), "traffic": (6, 0, 50, 1)}


def test_a_courses_scatter_changes_only_under_renew():
    assert len(set(layouts(started(WORLDS["courses"]), 40))) == 3
    assert len(set(layouts(started(WORLDS["courses renewed"]), 40))) > 8


def test_a_course_is_the_same_as_that_scenario_alone():
    alone = Simulation(load("courses/boxes.yaml", {"seed": 4})).world
    among = started(WORLDS["courses"]).world
    among.reseed(4, [course.name for course in among.courses].index("boxes"))
    assert (among.outlines(), among.food.tolist()) == (alone.outlines(), alone.food.tolist())
    assert among.statuses[0].x == alone.statuses[0].x


def test_a_number_renews_on_those_very_steps():
    simulation, changes = started(WORLDS["periodic"]), []
    for step in range(1, 220):
        before = layout(simulation.world)
        simulation.step()
        changes += [step] * (layout(simulation.world) != before)
    assert changes == [70, 140, 210]


def test_several_robots_are_renewed_when_all_have_finished():
    world = started(WORLDS["renewed"], robots={"a": {}, "b": {}}).world
    world.restart(0), world.restart(0)
    assert not world.due
    world.restart(1)
    assert world.due


def test_a_renewed_scatter_leaves_a_way_to_the_goal():
    goal = HOME | {"at": [5.5, 0.6]}
    dense = {"size": [6, 1.2], "obstacles": [{"kind": "scatter", "count": 5}], "regions": [goal]}
    robot = {"start": [0.4, 0.6]}
    assert any(started(dense, robot=robot, seed=seed).world.shortest_path(0) is None for seed in range(20))
    world = started(dense | {"renew": True}, robot=robot).world
    for _ in range(50):
        world.restart(0)
        assert world.shortest_path(0)


def test_a_change_to_a_course_lasts_for_its_episode():
    simulation = started({"courses": ["courses/boxes.yaml"]})
    world, before = simulation.world, layout(simulation.world)
    world.remove("scatter-1/2")
    world.add({"kind": "circle", "at": [3, 3], "radius": 0.1})
    assert layout(world) != before
    assert next(layouts(simulation, 1)) == before


def test_a_change_to_a_renewed_world_stays():
    simulation = started(WORLDS["renewed"])
    simulation.world.remove("rubble/2")
    simulation.world.add({"kind": "circle", "at": [3, 3], "radius": 0.1, "name": "post"})
    simulation.step(200)
    assert list(simulation.world.outlines(moving=False)) == ["rubble/1", "rubble/3", "rubble/4", "post"]


@pytest.mark.parametrize("name", WORLDS)
def test_reseeding_gives_the_world_that_the_seed_builds(name):
    used, fresh = started(WORLDS[name]), started(WORLDS[name], seed=9)
    used.step(333)
    used.world.add({"kind": "circle", "at": [1.5, 1.5], "radius": 0.1, "velocity": [0.1, 0]})
    used.world.swap_wheels(0)
    assert used.world.reseed(9)
    for simulation in (used, fresh):
        simulation.loop.sensed, simulation.agents[0].controller.command = False, 0
        simulation.agents[0].episode_steps, simulation.agents[0].episode_reward = 0, 0.0
        simulation.loop.run(500)
    assert used.world.counts.tolist() == fresh.world.counts.tolist()
    assert used.world.obstacles() == fresh.world.obstacles()


@pytest.mark.parametrize("name", WORLDS)
def test_copies_checkpoints_and_rewinds_go_on_alike(name):
    def end_of(simulation):
        simulation.step(600)
        return simulation.digest(), simulation.world.counts.tolist(), simulation.world.obstacles()

    simulation = started(WORLDS[name])
    simulation.step(275)
    simulation.world.add({"kind": "circle", "at": [1.5, 1.5], "radius": 0.1})
    saved, twin = simulation.snapshot(), copy.deepcopy(simulation)
    save_checkpoint(simulation, Path("run.checkpoint"))
    expected = end_of(simulation)
    simulation.restore(saved)
    assert end_of(simulation) == end_of(twin) == expected
    assert end_of(Checkpoint.read(Path("run.checkpoint")).resume(simulation.scenario)) == expected


def test_a_course_that_is_edited_is_read_again():
    assert started({"courses": ["courses/hall.yaml"]}).world.bounds[2] == 8
    Path("courses/hall.yaml").write_text(COURSES["hall.yaml"].replace("[8, 2]", "[9, 2]"))
    assert started({"courses": ["courses/hall.yaml"]}).world.bounds[2] == 9


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("world:\n  sise: [2, 2]", r"bad.yaml:2: world.sise: unknown key; did you mean 'size'"),
        ("world: {kind: maze}", r"bad.yaml:1: world.kind"),
        ("steps: 5", r"bad.yaml.*a course needs a `world`"),
        ("world: {size: [2, 2]}\nrobot: {start: [5, 5]}", r"bad.yaml: robot.start: .* outside the arena"),
    ],
)
def test_a_bad_course_is_named(text, message):
    Path("courses/bad.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        started(WORLDS["courses"])


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"courses": ["gone.yaml"]}, "no file"),
        *(({"renew": value}, "whole number of steps") for value in (0, -5, 2.5, "often")),
    ],
)
def test_bad_keys_are_refused(world, message):
    with pytest.raises(InputError, match=message):
        started(world)


def test_a_misspelt_key_with_no_value_is_refused_in_a_course():
    Path("slip.yaml").write_text("world:\n  food:\n  time_limt:\n")
    with pytest.raises(InputError, match=r"slip.yaml:3: world.time_limt: unknown key.*time_limit"):
        load({"world": {"courses": ["slip.yaml"]}})
