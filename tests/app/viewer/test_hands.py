"""Changing the world, the view and the table with the mouse and keys."""

from pathlib import Path

import numpy as np
import pygame
import pytest
from desks import ROOM, Desk

from animat.app.viewer.keys import ACTS
from animat.cfs.rulefile import read_rules
from animat.scenarios import Simulation, load


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def shapes(simulation):
    return {shape.name: shape for shape in simulation.world.obstacles()}


def test_an_obstacle_is_carried_and_turned_and_a_mere_click_changes_nothing():
    desk = Desk()
    desk.click(desk.at(4.2, 4))
    assert not desk.session.marks
    desk.drag(desk.at(4.2, 4), desk.at(2.2, 5), notches=2)
    crate = shapes(desk.simulation)["crate"]
    assert (*crate.at, crate.angle) == pytest.approx((2, 5, 30), abs=0.01)
    desk.drag(desk.at(2, 5), (1000, 600))  # dropped outside the picture
    assert shapes(desk.simulation)["crate"] == crate


def test_obstacles_are_added_and_deleted_at_the_pointer():
    desk = Desk()
    desk.click(desk.at(2, 4), button=3)
    desk.point(desk.at(5, 1))
    desk.press("o")
    added = {shape.kind: shape.at for name, shape in shapes(desk.simulation).items() if name != "crate"}
    assert added == {"box": pytest.approx((2, 4), abs=0.01), "circle": pytest.approx((5, 1), abs=0.01)}
    desk.press("delete")
    desk.click(desk.at(4, 4), button=3)
    assert [shape.at for shape in shapes(desk.simulation).values()] == [added["box"]]


def test_the_robot_is_picked_up_but_not_put_down_inside_something():
    desk = Desk()
    desk.drag(desk.at(1, 1), desk.at(4, 4))
    assert "inside the obstacle 'crate'" in desk.notice and desk.simulation.agent().pose[:2] == (1, 1)
    desk.drag(desk.at(1, 1), desk.at(2, 3), notches=3)
    assert desk.simulation.agent().pose == pytest.approx((2, 3, 90), abs=0.01)


@pytest.mark.parametrize(("key", "reward"), [("g", 101), ("x", -99)])
def test_a_key_adds_to_the_next_reward(key, reward):
    desk = Desk(
        overrides={"controller": {"kind": "fixed"}, "robot.reward": {"forward": 1, "collision": -100}}
    )
    desk.press(key, "down")
    assert desk.session.cycle.outcome.reward == reward
    desk.press("down")
    assert desk.session.cycle.outcome.reward == 1


def test_freezing_keeps_the_rules_as_they_are():
    desk = Desk(steps=500)
    rules = desk.simulation.agent().controller.rules()
    desk.press("l", "down", "down")
    assert desk.simulation.agent().controller.rules() == rules
    desk.press("l", "down")
    assert desk.simulation.agent().controller.rules() != rules


def test_saves_never_replace_a_file():
    desk = Desk(steps=500)
    Path("scenario.rules").write_text("mine")
    desk.press("s")
    assert Path("scenario.rules").read_text() == "mine" and "scenario-2.rules" in desk.notice
    assert len(read_rules("scenario-2.rules").rules) == desk.simulation.agent().controller.size


def test_a_control_has_no_rules_to_save_and_a_maze_no_obstacles():
    desk = Desk({"world": {"kind": "maze"}, "controller": {"kind": "random"}})
    for key, cause in (("s", "no rules"), ("w", "only an arena"), ("b", "arena")):
        desk.press(key)
        assert cause in desk.notice
    assert not list(Path().iterdir())


@pytest.mark.parametrize("source", [ROOM, "race", "traffic", "door", "maze-room", "forage", "wall-follower"])
def test_the_saved_world_loads_as_it_stood(source):
    desk = Desk(source, steps=200)
    left, bottom, right, top = desk.simulation.world.bounds
    desk.point(desk.at((left + right) / 2, (bottom + top) / 2))
    desk.press("b", "w")
    (path,) = Path().iterdir()
    saved = Simulation(load(path))
    assert saved.world.outlines() == desk.simulation.world.outlines()
    assert saved.world.bounds == desk.simulation.world.bounds
    for now, then in zip(saved.agents, desk.simulation.agents, strict=True):
        assert type(now.controller) is type(then.controller)
        assert source != ROOM or now.pose == pytest.approx(then.pose)


def test_zoom_keeps_the_place_under_the_pointer_and_tracking_follows_the_robot():
    desk = Desk()
    camera, pixel = desk.dashboard.arena.camera, desk.at(2, 4)
    desk.point(pixel)
    desk.wheel(4)
    assert camera.zoom > 2 and desk.at(2, 4) == pytest.approx(pixel)
    desk.drag(pixel, (pixel[0] + 30, pixel[1]))
    assert desk.at(2, 4) == pytest.approx((pixel[0] + 30, pixel[1]))
    desk.press("t", "down")
    assert camera.centre == desk.simulation.agent().pose[:2]
    desk.press("0")
    assert desk.at(2, 4) == pytest.approx(pixel)


def test_the_table_sorts_scrolls_and_selects():
    desk = Desk(steps=1000)
    table, rules = (
        desk.dashboard.rules,
        {r.id: r.figures for r in desk.simulation.agent().controller.rules().rules},
    )

    def leads(column, sign, skipped=0):
        shown = [sign * rules[rule][column] for rule in table._rows]
        return (
            len(shown) > 5
            and shown == sorted(sign * r[column] for r in rules.values())[skipped:][: len(shown)]
        )

    assert leads("strength", -1)
    for sign in (-1, 1):
        desk.click(desk.pixel(table, table._columns["uses"].centre))
        assert leads("uses", sign)
    desk.wheel(-2)
    assert leads("uses", 1, skipped=6)
    for column in table._columns:
        desk.click(desk.pixel(table, table._columns[column].centre))
    rule, row = [*table._rows.items()][2]
    desk.click(desk.pixel(table, row.centre))
    assert desk.session.selected == rule and desk.dashboard.card in desk.dashboard.places
    desk.press("escape")
    assert desk.dashboard.curves in desk.dashboard.places


def test_a_click_on_a_robot_inspects_it():
    desk = Desk("race")
    desk.click(desk.at(*desk.simulation.agents[1].pose[:2]))
    desk.press("down")
    assert (desk.session.focus, desk.session.cycle.kind) == (1, desk.simulation.members[1].controller.kind)


def test_the_buttons_do_what_their_keys_do(monkeypatch):
    desk = Desk()
    centres = {key: button.rect.center for button, key in desk.toolbar.keys.items()}
    for key in ("down", "right"):
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda key=key: centres[key])  # pygame_gui asks SDL
        desk.point(centres[key])
        desk.click(centres[key])
    assert (desk.simulation.steps, desk.session.phase) == (2, 0)


def test_the_slider_sets_the_pace_and_leaves_the_arrow_keys_alone(monkeypatch):
    desk = Desk()
    x, y = desk.toolbar.slider.sliding_button.rect.center
    monkeypatch.setattr(pygame.mouse, "get_pos", lambda: [p * desk.canvas.scale for p in desk.pointer])
    desk.point((x, y))
    desk.drag((x, y), (x + 30, y))
    pace = desk.playback.pace
    desk.press("right", "right")
    assert desk.playback.pace == pace > 300


def test_the_sheet_of_keys_takes_the_next_key_and_every_key_is_a_real_one():
    desk = Desk()
    plain = desk.image()
    desk.press("?")
    assert not np.array_equal(desk.image(), plain)
    desk.press("q")
    assert np.array_equal(desk.image(), plain) and desk.ending is None
    assert all(pygame.key.name(pygame.key.key_code(key)) == key for key in ACTS)
