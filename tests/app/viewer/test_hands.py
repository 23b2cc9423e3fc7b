"""Changing the world, the view and the table with the mouse and keys."""

import itertools
import math
import operator
from pathlib import Path

import numpy as np
import pygame
import pytest
from desks import Desk

from animat.cfs.rulefile import read_rules


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def shapes(simulation):
    return {shape.name: shape for shape in simulation.world.obstacles()}


def test_an_obstacle_is_carried_and_turned_and_a_mere_click_changes_nothing():
    desk = Desk()
    desk.click(desk.at(4.2, 4))
    assert not desk.session.marks()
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
    for key, cause in (("s", "no rules"), ("b", "arena")):
        desk.press(key)
        assert cause in desk.notice
    assert not list(Path().iterdir())


def test_walls_boxes_and_circles_are_drawn_and_resized():
    desk = Desk()
    for tool, start, end in (("Wall", (1, 3), (3, 3)), ("Box", (4, 1), (5, 2)), ("Circle", (2, 5), (2.5, 5))):
        desk.push(tool)
        desk.drag(desk.at(*start), desk.at(*end))
    desk.push("Move")
    for on, handle, to in (
        ((2, 3), (3, 3), (3, 2)),
        ((4.5, 1.5), (5, 2), (5.5, 3)),
        ((2, 5), (2.5, 5), (2.8, 5)),
    ):
        desk.click(desk.at(*on))
        desk.drag(desk.at(*handle), desk.at(*to))
    _, wall, box, circle = shapes(desk.simulation).values()
    assert (*wall.start, *wall.end) == pytest.approx((1, 3, 3, 2), abs=0.01)
    assert (*box.at, *box.size) == pytest.approx((4.75, 2, 1.5, 2), abs=0.01)
    assert (*circle.at, circle.radius) == pytest.approx((2, 5, 0.8), abs=0.01)


def test_food_and_goals_are_placed_moved_and_erased():
    desk = Desk()
    world = desk.simulation.world
    for tool, place in (("Food", (2, 4)), ("Goal", (5, 1))):
        desk.push(tool)
        desk.click(desk.at(*place))
    desk.push("Move")
    desk.drag(desk.at(2, 4), desk.at(2, 5))
    desk.drag(desk.at(5, 1), desk.at(5, 2))
    assert [*world.food.ravel(), *world.regions[0].at] == pytest.approx([2, 5, 5, 2], abs=0.01)
    desk.push("Erase")
    desk.click(desk.at(2, 5))
    desk.click(desk.at(5, 2))
    assert not len(world.food) and not world.regions


def test_a_maze_is_painted_but_keeps_its_last_food():
    desk = Desk({"world": {"kind": "maze", "grid": ["....", "....", "...F"]}}, steps=50)
    cells = [desk.in_world(cell.centre) for cell in desk.session.picture.cells]
    desk.push("Wall")
    desk.drag(cells[1], cells[5])
    desk.click(cells[11])
    assert desk.simulation.world.maze.rows == (".O..", ".O..", "...F") and "needs food" in desk.notice
    desk.press("z")
    assert desk.simulation.world.maze.rows == ("....", "....", "...F")


@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_every_slider_sets_its_key_at_both_ends(kind):
    desk = Desk(overrides={"controller.kind": kind})
    desk.push("Settings")
    tab = desk.dashboard.settings
    keys = [slider.key for slider in tab.tracks]
    assert "robot.reward.collision" in keys and f"controller.{kind}.discount" in keys
    for key, end in itertools.product(keys, (0, -1)):
        slider, track = next(item for item in tab.tracks.items() if item[0].key == key)
        tab.grab((track.right if end else track.x, track.centre[1]), 1)
        tab.release(track.centre)
        desk.window.dashboard.draw_all(desk.canvas)
        assert operator.attrgetter(key)(desk.session.member) == slider.notches[end]


def test_a_typed_setting_is_checked():
    desk = Desk()
    desk.push("Settings")
    desk.push("controller.holland.discount")
    desk.answer("7")
    assert desk.lab.question and "less than or equal to 1" in desk.notice
    desk.answer("0.33")
    assert not desk.lab.question and desk.session.member.controller.holland.discount == 0.33


def test_letter_keys_go_by_their_place_on_a_cyrillic_keyboard():
    desk = Desk()
    desk.send(pygame.KEYDOWN, key=ord("\N{CYRILLIC SMALL LETTER DE}"), scancode=pygame.KSCAN_L, mod=0)
    assert desk.session.agent.controller.frozen
    desk.send(pygame.KEYDOWN, key=pygame.K_a, scancode=pygame.KSCAN_Q, mod=0)  # a French keyboard's A
    assert desk.lab.question and not desk.lab.ending


def test_zoom_keeps_the_place_under_the_pointer_and_tracking_follows_the_robot():
    desk = Desk()
    camera, pixel = desk.dashboard.world.camera, desk.at(2, 4)
    desk.point(pixel)
    desk.wheel(4)
    assert camera.zoom > 2 and desk.at(2, 4) == pytest.approx(pixel)
    desk.drag(pixel, (pixel[0] + 30, pixel[1]))
    assert desk.at(2, 4) == pytest.approx((pixel[0] + 30, pixel[1]))
    desk.press("t", "down")
    assert camera.centre == desk.simulation.agent().pose[:2]
    desk.press("0")
    assert desk.at(2, 4) == pytest.approx(pixel)


def test_the_table_leads_with_the_rules_that_decide_and_sorts_scrolls_and_selects():
    desk = Desk(steps=1000)
    table, rules = desk.dashboard.rules, desk.session.rules()

    def shown():
        return [int(label[5:]) for label in desk.labels(table) if label.startswith("rule ")]

    def leads(column, sign, skipped=0):
        values = sign * rules.columns[column]
        figures = [values[rules.slot(rule)] for rule in shown()]
        return len(figures) > 2 and figures == sorted(values[rules.ids >= 0])[skipped:][: len(figures)]

    assert leads("decided", -1)
    for sign in (-1, 1):
        desk.push("bid", table)
        assert leads("bid", sign)
    desk.wheel(-2)
    assert leads("bid", 1, skipped=6)
    for column in ("if", "then", "rule"):
        desk.push(column, table)
    rule = shown()[2]
    desk.push(f"rule {rule}", table)
    assert desk.session.selected == rule and {desk.dashboard.card, desk.dashboard.curves} <= {
        *desk.dashboard.places
    }
    desk.press("escape")
    assert table in desk.dashboard.places


def test_a_click_on_a_robot_inspects_it():
    desk = Desk("race")
    desk.click(desk.at(*desk.simulation.agents[1].pose[:2]))
    desk.press("down")
    assert (desk.session.focus, desk.session.view.kind) == (1, desk.simulation.members[1].controller.kind)


def test_the_buttons_step_and_the_slider_sets_the_pace():
    desk = Desk()
    for label in ("Cycle", "Cycle", "Back", "Phase"):
        desk.push(label)
    assert (desk.simulation.steps, desk.session.phase) == (2, 0)
    toolbar = desk.dashboard.toolbar
    desk.drag(desk.pixel(toolbar, toolbar.track.centre), (2000, 0))
    assert desk.playback.pace == math.inf


def test_the_sheet_of_keys_takes_the_next_key_and_every_key_is_a_real_one():
    desk = Desk()
    plain = desk.image()
    desk.press("?")
    assert not np.array_equal(desk.image(), plain)
    desk.press("q")
    assert np.array_equal(desk.image(), plain) and desk.lab.ending is None
    assert all(pygame.key.name(pygame.key.key_code(key)) == key for key in desk.keys.acts if " " not in key)
