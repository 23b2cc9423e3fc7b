"""The timeline, undo, saved scenarios, and two runs side by side."""

from pathlib import Path

import numpy as np
import pygame
import pytest
from desks import ROOM, Desk

from animat.app.viewer.session import keyframes
from animat.app.viewer.session.session import Session
from animat.interfaces.trail import BUMPED
from animat.scenarios import Simulation, load, run

NOISY = ROOM | {
    "robot": {"detectors": [{"kind": "ring", "noise": 0.05, "dropout": 0.1}, {"kind": "body"}]},
    "events": [
        {"every": 170, "do": "swap_wheels"},
        {"at": 400, "do": "add", "obstacle": {"kind": "circle", "at": [3, 2], "radius": 0.3}},
        {"when": {"metric": "collisions", "above": 3}, "do": "set", "values": {"robot.reward.forward": 2}},
    ],
}


@pytest.fixture(autouse=True)
def many_keyframes_in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(keyframes, "SECONDS_APART", 0)
    monkeypatch.chdir(tmp_path)


def digest_at(step, source, overrides=None):
    simulation = Simulation(load(source, overrides))
    simulation.step(step)
    return simulation.digest()


@pytest.mark.parametrize(
    ("source", "overrides"),
    [(NOISY, {}), (NOISY, {"controller.kind": "xcs"}), ("traffic", {}), ("forage", {}), ("woods", {})],
)
def test_every_step_is_as_it_was_in_whatever_order_they_are_visited(source, overrides):
    session, seen = Session(Simulation(load(source, overrides))), {}
    for step in (401, 2100, 399, 1000, 0, 401, 2100, 1):
        session.seek(step)
        session.scene()
        assert session.simulation.digest() == digest_at(step, source, overrides)
        record = session.cycle and session.cycle.record
        assert seen.setdefault(step, record) == record and (record is None) == (step == 0)


def test_keyframes_stay_within_their_memory():
    roomy, session = (Session(Simulation(load(ROOM))) for _ in range(2))
    roomy.seek(3000)
    frames, every = session.replay.keyframes, roomy.replay.keyframes.frames
    frames.memory = 8 * every[-1].nbytes  # keyframes grow with the rule list
    session.seek(3000)
    assert 4 <= len(frames.frames) < len(every) / 4 and frames.nbytes <= frames.memory
    session.seek(5)
    assert session.simulation.digest() == digest_at(5, ROOM)


def test_a_keyframe_is_much_smaller_than_its_snapshot():
    session = Session(Simulation(load(ROOM)))
    session.seek(3000)
    assert session.replay.keyframes.frames[-1].nbytes < session.simulation.snapshot().nbytes / 3


def test_the_timeline_is_dragged_and_a_click_on_a_collision_goes_to_its_very_step():
    desk, plain = Desk(steps=900), Simulation(load(ROOM))
    plain.step(900)
    bumps = (np.flatnonzero(plain.recent(0, 0, 900)[:, BUMPED]) + 1).tolist()
    timeline = desk.dashboard.timeline
    assert desk.session.collisions.steps[0] == bumps

    def on(step):
        return desk.pixel(timeline, (timeline.x_of(step), timeline.track.centre[1]))

    desk.drag(on(900), on(300))
    assert desk.simulation.steps == 300 and desk.playback.paused
    desk.click(on(bumps[-1] + 3))
    assert desk.session.cycle.step == bumps[-1] and desk.session.collisions.so_far(0) == len(bumps)
    steps, rates = desk.session.history.curve(desk.simulation.scenario.metrics["collisions"], 0)
    assert rates[steps == bumps[-1]] > 0
    desk.press("c", mod=pygame.KMOD_SHIFT)
    assert desk.simulation.steps == bumps[-2]
    desk.press("end")
    assert desk.simulation.digest() == plain.digest()


def test_edits_are_made_again_on_the_way_forward_and_dropped_by_an_earlier_one():
    desk = Desk(NOISY, steps=500)
    desk.click(desk.at(4, 4), button=3)
    desk.press("x")
    desk.session.seek(900)
    edited = desk.simulation.digest()
    desk.session.seek(200)
    assert "crate" in desk.simulation.world.outlines()
    desk.press("end")
    assert desk.simulation.digest() == edited != digest_at(900, NOISY)
    desk.session.seek(200)
    desk.press("g")
    assert [edit.action for edit in desk.session.replay.edits] == ["reward"] and "dropped" in desk.notice
    assert desk.session.history.steps[: desk.session.history.count].max() <= 200
    desk.press("z")
    desk.session.seek(900)
    assert desk.simulation.digest() == edited
    desk.press("z", "z")
    assert desk.simulation.steps == 500 and "crate" in desk.simulation.world.outlines()
    desk.press("y")
    assert "crate" not in desk.simulation.world.outlines()


def test_a_refused_edit_leaves_the_later_steps_alone():
    desk = Desk(NOISY, steps=900)
    desk.session.seek(100)
    desk.window.frame()
    desk.drag(desk.at(*desk.session.agent.pose[:2]), desk.at(4, 4))
    desk.press("end")
    assert "inside the obstacle" in desk.notice and desk.simulation.digest() == digest_at(900, NOISY)


@pytest.mark.parametrize(
    ("source", "overrides"), [(NOISY, {}), (NOISY, {"controller.kind": "xcs"}), ("race", {})]
)
def test_the_saved_scenario_replays_every_kind_of_edit_to_the_same_digest(source, overrides):
    desk = Desk(source, overrides | {"steps": 1500, "seed": 3})
    desk.point(desk.at(5.5, 0.5))
    changes = (
        lambda: desk.press("b"),
        lambda: desk.drag(desk.at(5.5, 0.5), desk.at(0.5, 5.5), notches=1),
        lambda: desk.press("x", "l", "down", "l"),
        lambda: (desk.press("a"), desk.answer("IF front is very near THEN turn left")),
        lambda: (desk.push("Protect"), desk.push("Switch off"), desk.press("down"), desk.push("Switch on")),
        lambda: (desk.press("s", "down", "u", "return"), desk.push("Settings")),
        lambda: (desk.push("robot.reward.collision"), desk.answer("-7")),
    )
    for change in changes:
        change()
        assert not desk.lab.refused, desk.notice
        desk.session.seek(desk.simulation.steps + (1 if desk.session.selected else 130))
        desk.window.frame()
    desk.press("w")
    (path,) = Path().glob("*.scenario.yaml")
    assert len(desk.session.replay.edits) == 11 and desk.simulation.digest() in desk.notice
    assert run(load(path, {"steps": desk.simulation.steps})).digest == desk.simulation.digest()
    desk.session.seek(1500)
    assert run(load(path)).digest == desk.simulation.digest()


def test_two_runs_keep_in_step_and_share_the_world_but_not_their_settings():
    desk = Desk(steps=300)
    desk.press("v")
    desk.answer("robot.reward.collision=-1; controller.kind=xcs")
    first, second = desk.lab.sessions
    desk.until(lambda: second.simulation.steps == 300)
    desk.click(desk.at(4, 4), button=3)
    desk.press("tab", "l", "f", "space")
    desk.until(lambda: first.simulation.finished and second.simulation.finished)
    removal, freeze = {"at": 300, "do": "remove", "name": "crate"}, {"at": 300, "do": "freeze"}
    other = {"robot.reward.collision": -1, "controller.kind": "xcs", "events": [removal, freeze]}
    assert first.simulation.digest() == digest_at(3000, ROOM, {"events": [removal]})
    assert second.simulation.digest() == digest_at(3000, ROOM, other)
    assert [line.history for line in desk.dashboard.curves.lines()] == [first.history, second.history]
    desk.press("home")
    assert (first.simulation.steps, second.simulation.steps) == (0, 0)


def test_an_event_that_an_edit_has_spoiled_pauses_the_run_until_the_edit_is_undone():
    source = ROOM | {"steps": 200, "events": [{"at": 100, "do": "remove", "name": "crate"}]}
    desk = Desk(source, steps=10)
    desk.click(desk.at(4, 4), button=3)
    desk.press("f", "space")
    desk.until(lambda: desk.playback.paused)
    assert "no obstacle 'crate'" in desk.notice
    desk.press("z", "space")
    desk.until(lambda: desk.simulation.finished)
    assert desk.simulation.digest() == digest_at(200, source)
