"""What must hold in any valid scenario. `make test-bounds` runs these with every index checked."""

import itertools
import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from animat.scenarios import InputError, Simulation, load
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.scenarios.stored.archive import DAMAGE

pytestmark = pytest.mark.bounds

STEPS = 300


def part(kind, **optional):
    return st.fixed_dictionaries({"kind": st.just(kind)}, optional=optional)


def tenths(low, high):
    return st.integers(round(10 * low), round(10 * high)).map(lambda number: number / 10)


points = st.tuples(tenths(0.8, 3.2), tenths(0.8, 3.2))
velocities = st.tuples(tenths(-0.6, 0.6), tenths(0.1, 0.6))
obstacles = st.one_of(
    st.fixed_dictionaries(
        {"kind": st.just("circle"), "at": points, "radius": tenths(0.1, 0.4)},
        optional={"velocity": velocities},
    ),
    st.fixed_dictionaries(
        {"kind": st.just("box"), "at": points, "size": st.tuples(tenths(0.1, 0.8), tenths(0.1, 0.8))},
        optional={"velocity": velocities, "angle": tenths(0, 90)},
    ),
    st.fixed_dictionaries(
        {"kind": st.just("scatter"), "count": st.integers(1, 3), "size": st.just([0.1, 0.3])}
    ),
)
rings = part("ring", beams=st.integers(8, 40), arc=st.sampled_from([120, 200, 360]), noise=st.just(0.02))
robots = st.fixed_dictionaries(
    {
        "radius": tenths(0.1, 0.2),
        "speed": tenths(0.2, 3),
        "detectors": st.tuples(rings, st.sampled_from(["body", "beacon", "compass"])),
        "effectors": st.tuples(st.sampled_from(["drive", "steer", "compass"])),
        "controller": st.fixed_dictionaries(
            {
                "kind": st.sampled_from(["holland", "xcs", "random"]),
                "holland": st.fixed_dictionaries(
                    {"memory": st.booleans(), "max_rules": st.integers(20, 600)}
                ),
                "xcs": st.fixed_dictionaries({"population": st.integers(30, 600)}),
            }
        ),
    }
)
events = st.one_of(
    st.fixed_dictionaries({"at": st.integers(1, STEPS), "do": st.sampled_from(["place", "swap_wheels"])}),
    st.fixed_dictionaries({"at": st.integers(1, STEPS), "do": st.just("add"), "obstacle": obstacles}),
)
scenarios = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 10**6),
        "steps": st.just(STEPS),
        "world": st.fixed_dictionaries(
            {"size": st.just([4, 4]), "obstacles": st.lists(obstacles, max_size=3)},
            optional={"food": st.integers(1, 4), "time_limit": st.integers(5, 200)},
        ),
        "robots": st.dictionaries(st.sampled_from("abc"), robots, min_size=1),
        "events": st.lists(events, max_size=2),
    }
)


def built(keys):
    """A random scenario may leave no room for a scatter or a robot."""
    try:
        Simulation(scenario := load(keys)).step(STEPS)
    except InputError as error:
        assume(not any(words in str(error) for words in ("free place", "room")))
        raise
    return scenario, Simulation(scenario)


@settings(max_examples=15)
@given(scenarios)
def test_nothing_overlaps_a_robot(keys):
    _, simulation = built(keys)
    world = simulation.world
    for _ in range(STEPS // 5):
        simulation.step(5)
        discs = [(*agent.pose[:2], radius - 1e-6) for agent, radius in zip(simulation.agents, world.radii)]
        for x, y, radius in discs:
            assert radius <= min(x, y) and max(x, y) <= 4 - radius
            assert world.obstacle_at(x, y, radius) is None
        for one, other in itertools.combinations(discs, 2):
            assert math.dist(one[:2], other[:2]) >= one[2] + other[2]


@settings(max_examples=15)
@given(scenarios, st.integers(0, STEPS))
def test_resuming_gives_the_unbroken_run(tmp_path_factory, keys, step):
    (scenario, simulation), path = built(keys), tmp_path_factory.mktemp("run") / "saved"
    simulation.step(step)
    save_checkpoint(simulation, path)
    resumed = Checkpoint.read(path).resume(scenario)
    simulation.step(STEPS - step)
    resumed.step(STEPS - step)
    assert resumed.result().model_dump(exclude={"seconds"}) == simulation.result().model_dump(
        exclude={"seconds"}
    )


@settings(max_examples=15)
@given(scenarios)
def test_frozen_rules_neither_change_nor_look_at_the_reward(keys):
    poses = []
    for rewards in ({}, {"robot.reward.forward": 0, "robot.reward.collision": 7}):
        _, simulation = built(keys)
        simulation.step(STEPS // 2)
        simulation.do("freeze")
        if rewards:
            simulation.do("set", values=rewards)
        before = [str(agent.controller.rules()) for agent in simulation.agents]
        simulation.step(STEPS // 2)
        assert [str(agent.controller.rules()) for agent in simulation.agents] == before
        poses.append([agent.pose for agent in simulation.agents])
    assert poses[0] == poses[1]


def nonsense_for(value, rng):
    if isinstance(value, np.ndarray) and value.size and value.dtype != bool:
        for number in nonsense_for(value.flat[0].item(), rng):
            yield np.full_like(value, number)
            yield np.where(rng.random(value.shape) < 0.3, number, value).astype(value.dtype)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: nonsense} for nonsense in nonsense_for(inner, rng))
    elif isinstance(value, list | tuple) and value:
        yield from ([nonsense, *value[1:]] for nonsense in nonsense_for(value[0], rng))
        yield from (value[1:], [*value, *value])
    elif type(value) in (int, float):
        yield from (0, -2, 10**6, 2**62) if type(value) is int else (-1.0, 1e30, -math.inf)


@pytest.mark.skipif(not os.environ.get("NUMBA_BOUNDSCHECK"), reason="only a checked index shows a bad one")
@pytest.mark.parametrize(
    "source",
    [
        Path(__file__).with_name("busy.yaml"),
        "woods",
        "corridor",
        "frog",
        "chase",
        "recharge",
        "deliver",
        "people",
        "clutter",
        "rooms",
    ],
    ids=str,
)
def test_nonsense_in_any_saved_value_is_refused_or_harmless(source):
    simulation, rng, harmful = Simulation(load(source)), np.random.default_rng(0), set()
    simulation.step(1234)
    sound = simulation.snapshot()
    for name, value in sound.state.items():
        for nonsense in nonsense_for(value, rng):
            try:
                simulation.restore(replace(sound, state=sound.state | {name: nonsense}))
            except DAMAGE:
                continue
            try:
                simulation.step(30)
                simulation.result()
            except InputError:
                pass
            except Exception as error:
                harmful.add(f"{name}: {type(error).__name__}")
    assert sorted(harmful) == []


@pytest.mark.skipif(not os.environ.get("NUMBA_BOUNDSCHECK"), reason="it would write out of bounds")
def test_indices_really_are_checked():
    simulation = Simulation(load("woods"))
    simulation.world.cell = 10**6
    with pytest.raises(IndexError):
        simulation.step()
