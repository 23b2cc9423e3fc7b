"""Pausing, stepping, pace and the search for a collision."""

import math

import numpy as np
import pytest
from desks import ROOM, Desk, share_of

from animat.app.viewer import theme
from animat.app.viewer.learners.cycle import ACT, BID, DETECT, PAY
from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.playback import BY_PHASE, Playback
from animat.app.viewer.session.session import Session
from animat.interfaces.trail import BUMPED
from animat.scenarios import Simulation, load, run

EVENTFUL = ROOM | {
    "robot": {"detectors": [{"kind": "ring", "noise": 0.02, "dropout": 0.05}, {"kind": "body"}]},
    "events": [
        {"every": 7, "do": "swap_wheels"},
        {"when": {"metric": "collisions", "above": 3}, "do": "remove", "name": "crate"},
    ],
}
XCS = {"controller.kind": "xcs"}


@pytest.mark.parametrize(
    ("source", "overrides"),
    [
        (EVENTFUL, {}),
        (EVENTFUL, XCS),
        ("race", {"steps": 1500}),
        ({"world": {"kind": "maze"}, "steps": 1500}, XCS),
        ({"world": {"kind": "frog"}, "steps": 1500}, {}),
        ({"world": {"kind": "corridor"}, "steps": 1500}, {}),
    ],
)
def test_looking_in_every_way_leaves_the_run_as_it_would_have_been(source, overrides):
    desk = Desk(source, overrides)
    desk.press("right", "right", "left", "down", "down", "up", "down", "m", "h", "t", "tab", "c")
    desk.until(lambda: not desk.playback.search)
    if not desk.simulation.finished:  # or these would go on past the end
        desk.press("down", "f", "space")
    desk.until(lambda: desk.simulation.finished)
    assert desk.simulation.digest() == run(load(source, overrides)).digest


def test_it_stays_at_the_end_until_told_to_go_on():
    desk = Desk(overrides={"steps": 300})
    desk.press("f", "space")
    desk.until(lambda: desk.simulation.finished)
    desk.window.frame()
    assert (desk.simulation.steps, desk.lab.ending, desk.session.cycle.step) == (300, None, 300)
    desk.press("space")
    desk.until(lambda: desk.simulation.steps > 300)


def moves_and_pays(cycle):
    """A blocked robot stays where it is, and rules with no strength have none to lose."""
    before, after = (rules.columns["strength"] for rules in (cycle.rules_before, cycle.rules_after))
    return cycle.gained["distance"] > 0 and not np.array_equal(before, after)


def test_the_move_and_the_payments_are_held_back_until_their_phases():
    desk = Desk(steps=1500)
    session, arena, table = desk.session, desk.dashboard.world, desk.dashboard.rules
    while not moves_and_pays(session.cycle):
        desk.press("down")
    step = session.cycle.step
    desk.press("up")
    pose, strengths = session.scene()[0].poses, session.rules().columns["strength"]
    pictures, tables = [], []
    for phase in range(6):
        desk.press("right")
        assert (session.phase, desk.simulation.steps) == (phase, step)
        assert (session.scene()[0].poses == pose) == (phase < ACT)
        assert np.array_equal(session.rules().columns["strength"], strengths) == (phase < PAY)
        pictures.append(desk.image(arena))
        tables.append(desk.image(table))
    assert np.array_equal(pictures[DETECT], pictures[BID]) and not np.array_equal(
        pictures[BID], pictures[ACT]
    )
    assert np.array_equal(tables[DETECT], tables[BID])
    desk.press("left")
    assert session.phase == PAY
    desk.press("right", "right")
    assert (session.phase, desk.simulation.steps) == (DETECT, step + 1)


@pytest.mark.parametrize(("source", "overrides"), [(EVENTFUL, {}), (EVENTFUL, XCS), ("avoid", {})])
def test_the_search_stops_on_each_collision_in_turn_with_its_record(source, overrides):
    plain, bumps = Simulation(load(source, overrides)), []
    while len(bumps) < 6 and not plain.finished:
        plain.step()
        bumps += [plain.steps] * int(plain.recent(0, plain.steps - 1, plain.steps)[0, BUMPED])
    desk = Desk(source, overrides)
    assert len(bumps) > 2
    for step in bumps:
        desk.press("c")
        desk.until(lambda: not desk.playback.search)
        assert (desk.simulation.steps, desk.session.cycle.step, desk.session.phase) == (step, step, ACT)
        assert desk.playback.paused and "collided" in desk.session.flow().captions[ACT]
        assert desk.session.cycle.record is not None


def test_a_search_that_finds_nothing_ends_with_the_scenario():
    desk = Desk(overrides={"controller": {"kind": "fixed", "action": "left"}, "steps": 200_000})
    desk.press("c")
    desk.until(lambda: not desk.playback.search)
    assert (desk.simulation.steps, desk.session.phase) == (200_000, None)


def test_a_search_in_a_gymnasium_world_stops_on_a_failed_trial():
    desk = Desk({"world": {"kind": "gymnasium"}, "controller": {"kind": "random"}})
    desk.press("c")
    desk.until(lambda: not desk.playback.search)
    assert desk.session.cycle.outcome.ended and desk.simulation.totals()["trials"] == 1


@pytest.mark.parametrize(
    ("pace", "steps"), [(BY_PHASE, 1), (3, 24), (50, 400), (300, 2400), (math.inf, 3000)]
)
def test_eight_seconds_at_a_pace(pace, steps):
    playback = Playback(Lab(Session(Simulation(load(ROOM)))), pace)
    for _ in range(64):
        playback.advance(1 / 8, budget=60)
    assert playback.session.simulation.steps == steps


def test_a_pause_at_full_speed_stops_on_a_step_that_has_its_record():
    desk = Desk(overrides={"steps": 10**9})
    desk.press("f", "space")
    desk.until(lambda: desk.session.cycle and not desk.session.latest)
    desk.press("space")
    assert desk.session.cycle.step == desk.simulation.steps


def test_keys_change_the_pace_within_its_limits():
    desk = Desk()
    desk.press("+")
    assert desk.playback.pace == 150
    desk.press(*"-" * 8)
    assert desk.playback.pace == BY_PHASE
    desk.press("f", "+")
    assert desk.playback.pace == math.inf


def test_each_champion_is_shown_while_the_run_waits_and_the_digest_holds():
    small = {"generations": 3, "population": 8, "steps": 100, "worlds": 1, "rounds": 1, "final_worlds": 1}
    overrides = {"controller": {"kind": "pittsburgh", "pittsburgh": small}, "steps": 200}
    desk = Desk(overrides=overrides)
    desk.press("space")
    desk.until(lambda: desk.preview.generation == 1)
    assert desk.session.simulation is not desk.simulation and desk.simulation.steps == 0
    assert desk.session.agent.controller.size > 0 and desk.dashboard.evolution in desk.dashboard.places
    desk.dashboard.draw_all(desk.canvas)
    assert share_of(theme.GOLD, desk.image(desk.dashboard.evolution)) > 0  # the champion's bar
    desk.press("f")
    desk.until(lambda: desk.simulation.finished)
    assert desk.simulation.digest() == run(load(ROOM, overrides)).digest
