"""The window's answers: why, what if, the policy map, and exploring."""

import numpy as np
import pytest
from desks import ROOM, Desk, share_of

from animat.app.viewer import theme
from animat.app.viewer.session.history import EXPLORING, marks_of
from animat.app.viewer.session.session import Session
from animat.cfs.senses import winner
from animat.scenarios import Simulation, load

SWERVING = "IF anything THEN turn left   strength=20\nIF front is clear THEN forward   strength=2000\n"


@pytest.fixture
def desk(tmp_path):
    """A robot that has just turned from the east wall."""
    (tmp_path / "mine.rules").write_text(SWERVING)
    controller = {"rules": str(tmp_path / "mine.rules"), "freeze": True}
    return Desk(ROOM, {"controller": controller, "robot.start": [5.6, 3, 0]}, (1256, 675), 1, bus=False)


def supposed_winner(desk):
    what_if = desk.session.what_if
    return winner(what_if.senses.bids(desk.session.agent.controller, what_if.values))


def test_the_robot_has_a_third_of_the_window_and_the_bus_is_one_click_away(desk):
    dashboard = desk.dashboard
    assert (6 * dashboard.world.camera.metre * desk.canvas.scale) ** 2 > 1256 * 675 / 3
    assert {dashboard.why, dashboard.curves} <= {*dashboard.places} and dashboard.bus not in dashboard.places
    desk.push("Bus")
    assert dashboard.bus in dashboard.places


def test_the_deciding_sector_is_lit_and_the_rule_that_it_stopped_is_listed(desk):
    assert desk.session.why() == desk.simulation.why() and desk.session.why().reasons == {"front": "near"}
    assert [label for label in desk.labels(desk.dashboard.why) if label.startswith("rule")] == ["rule 2"]
    red, _, blue = desk.image()[tuple(round(v) for v in desk.at(5.85, 3))]
    assert red > blue


def test_a_click_on_a_bit_moves_the_bids_and_leaves_the_run_alone(desk):
    digest = desk.simulation.digest()
    desk.push("front 0")
    assert supposed_winner(desk) == 0
    desk.push("front 1")  # what is very near is near too
    assert "11" in desk.session.what_if.values and supposed_winner(desk) == 1
    desk.press("escape")
    assert not desk.session.what_if and desk.simulation.digest() == digest


def test_the_ghost_senses_where_it_is_put_and_the_map_agrees(desk):
    pose = desk.simulation.agent().pose
    desk.push("What if")
    for x, command in ((2, 0), (3.25, 1)):  # in the open, and facing the crate
        desk.click(desk.at(x, 4))
        assert supposed_winner(desk) == command
    desk.press("p")
    east = desk.dashboard.world.policy._policy.commands
    row, columns = len(east) // 3, [int(x / 6 * len(east)) for x in (2, 3.25, 4)]
    assert east[row, columns].tolist() == [0, 1, -1]
    desk.wheel(12)
    assert supposed_winner(desk) == 0 and desk.dashboard.world.policy._policy.commands[row, columns[1]] == 0
    assert desk.simulation.agent().pose == pose


def test_the_map_changes_as_the_rules_learn():
    desk = Desk(steps=5, bus=False)
    desk.press("p")
    early = desk.dashboard.world.policy._policy.commands
    desk.session.seek(2500)
    desk.press("down")
    assert not np.array_equal(early, desk.dashboard.world.policy._policy.commands)


def test_collisions_made_by_exploring_are_told_from_the_others():
    desk = Desk(steps=2500, bus=False)
    session, explored = desk.session, desk.session.collisions.explored[0]
    assert 0 < len(explored) == session.agent.trail.explored_collisions
    assert share_of(theme.CHANCE, desk.image(desk.dashboard.timeline)) > 0
    trail = session.agent.trail
    assert session.history.curve(EXPLORING, 0)[1][-1] == pytest.approx(trail.explored.sum(), rel=0.1)
    for step in session.collisions.steps[0][-8:]:
        session.seek(step)
        assert session.why().explored == (step in explored)


def test_events_of_one_step_share_a_mark_and_a_repair_is_called_one():
    door = {"kind": "wall", "from": [4, 1], "to": [4, 3], "name": "door"}
    events = [
        {"at": 10, "do": "add", "obstacle": door},
        {"at": 10, "do": "break_sensor", "sectors": "all"},
        {"at": 20, "do": "break_sensor", "sectors": "all", "reads": "truly"},
    ]
    marks = marks_of(Simulation(load({"events": events})))
    assert marks == [(10, "add door, break sensor"), (20, "mend sensor")]


def test_a_remembered_message_is_put_in_its_detectors_words():
    session = Session(Simulation(load("corridor")))
    session.seek(2)
    meanings = [pool.message.meaning for pool in session.flow().pools if pool.message.role == "internal"]
    assert meanings and all("corridor: view is" in meaning for meaning in meanings)


@pytest.mark.parametrize("controller", [{"kind": "reflex"}, {"kind": "xcs"}])
def test_the_ghost_and_the_map_suit_other_controllers_even_before_the_first_step(controller):
    desk = Desk(ROOM, {"controller": controller}, bus=False)
    desk.push("What if")
    desk.click(desk.at(3.25, 4))
    desk.press("p")
    assert "10" in desk.session.what_if.values and not desk.lab.refused
