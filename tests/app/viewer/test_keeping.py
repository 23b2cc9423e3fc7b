"""No edit made in the window is lost without a word."""

from pathlib import Path

import pygame
import pytest
from desks import ROOM, Desk

from animat.app.viewer.session import rule_editing
from animat.app.viewer.watching import _restarted
from animat.scenarios import load, run

KINDS = pytest.mark.parametrize("kind", ["holland", "xcs"])


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def said(session, rule):
    words = session.view.wording(rule.text)
    return f"IF {words.condition} THEN {words.action}"


def rules_of(session):
    rules = session.agent.controller.rules().rules
    return {said(session, rule): rule.flag("protected") for rule in rules}


def restarted(desk):
    lab = _restarted(desk.lab, desk.simulation.scenario)
    assert not lab.session.replay.refusals
    return lab


@KINDS
def test_a_rule_that_was_added_edited_and_protected_comes_back_as_edited(kind):
    desk = Desk(overrides={"controller.kind": kind}, steps=300)
    desk.press("a")
    desk.send(pygame.TEXTINPUT, text="IF front is very near THEN turn right")
    desk.press("return")
    desk.push("Edit")
    desk.answer("IF front is very near THEN turn left")
    desk.push("Protect")
    lab = restarted(desk)
    assert rules_of(lab.session) == {"IF front is very near THEN turn left": True}
    lab.session.seek(50)
    lab.save_scenario()
    assert run(load("scenario-edited.scenario.yaml", {"steps": 50})).digest == lab.session.simulation.digest()
    assert rules_of(_restarted(lab, desk.simulation.scenario).session) == rules_of(restarted(desk).session)


@KINDS
def test_a_learned_rule_that_was_protected_is_there_from_the_start(kind):
    desk = Desk(overrides={"controller.kind": kind}, steps=300)
    learned, other = desk.session.agent.controller.rules().rules[-2:]
    rule_editing.protect(desk.lab, learned, True)
    rule_editing.switch_off(desk.lab, other)
    assert rules_of(restarted(desk).session) == {said(desk.session, learned): True}


def test_a_rule_of_the_file_stays_off_unless_it_was_switched_on_again():
    Path("mine.rules").write_text("IF bumped THEN turn left\nIF front is near THEN turn right\n")
    desk = Desk(overrides={"controller.rules": "mine.rules", "controller.freeze": True}, steps=5)
    for rule in desk.session.agent.controller.rules().rules:
        rule_editing.switch_off(desk.lab, rule)
    rule_editing.switch_on(desk.lab, [*rule_editing.switched_off(desk.session)][1])
    session = restarted(desk).session
    assert [*rules_of(session)] == ["IF front is near THEN turn right"]
    assert len(rule_editing.switched_off(session)) == 1


@pytest.mark.parametrize(
    ("key", "ending", "files"), [("y", "quit", 1), ("n", "quit", 0), ("escape", None, 0)]
)
def test_quitting_asks_about_unsaved_edits(key, ending, files):
    desk = Desk(steps=10)
    desk.click(desk.at(2, 4), button=3)
    desk.press("q")
    assert desk.lab.question and not desk.lab.ending
    desk.press(key)
    assert (desk.lab.ending, len([*Path().iterdir()]), desk.lab.question) == (ending, files, None)


def test_nothing_is_asked_once_the_edits_are_saved_or_undone():
    for key in ("w", "z"):
        desk = Desk(steps=10)
        desk.click(desk.at(2, 4), button=3)
        desk.press(key, "q")
        assert desk.lab.ending == "quit"


def test_closing_a_second_run_asks_about_its_own_edits():
    desk = Desk(steps=10)
    desk.press("v")
    desk.answer("robot.reward.collision=-5")
    desk.until(lambda: desk.lab.sessions[1].simulation.steps == 10)
    desk.press("tab", "l", "v")
    assert len(desk.lab.sessions) == 2
    desk.press("y")
    saved = load("scenario-edited.scenario.yaml")
    assert len(desk.lab.sessions) == 1 and (saved.robot.reward.collision, saved.events[0].kind) == (
        -5,
        "freeze",
    )


def test_a_box_drawn_while_lists_are_bred_is_in_the_run_and_a_crossing_is_shown():
    breeding = {"kind": "pittsburgh", "pittsburgh": {"population": 8, "generations": 3, "steps": 20}}
    desk = Desk(ROOM | {"controller": breeding})
    desk.click(desk.at(2, 4), button=3)
    desk.press("space")
    desk.until(lambda: not desk.window.preview)
    assert "my-box-1" in [shape.name for shape in desk.simulation.world.obstacles()] and desk.lab.unsaved
    desk.push("Crossing")
    mother, father, _, _, child = desk.simulation.training.lineages[0].breeder.crossing
    assert desk.labels(desk.dashboard.crossing).count("gene") == len(mother) + len(father) + len(child)
