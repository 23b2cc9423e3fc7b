"""The blackboard, against figures worked out on paper."""

import itertools
import math
from pathlib import Path

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animat.app.viewer.blackboard.board import Board
from animat.app.viewer.blackboard.sheets import chance_of_a_place
from animat.app.viewer.blackboard.window import BlackboardWindow
from animat.cfs.rulefile import parse_rules, read_rules
from animat.scenarios import Simulation, load

CHAIN = "00## / 1000   strength=100\n1000 / 1100   strength=200\n0### / 1111   strength=100\n"
SETS = """
1# : 0 => 1000 error=0 fitness=0.5 experience=50
## : 0 => 400 error=300 fitness=0.1 experience=50
## : 1 => 10
"""


class Lecturer:
    def __init__(self, text):
        pygame.display.init()
        pygame.display.set_mode((1256, 675))
        pygame.event.clear()
        self.board = Board(parse_rules(text), "mine", 0)
        self.window = BlackboardWindow(self.board)

    def press(self, *names):
        for name in names:
            pygame.event.post(
                pygame.event.Event(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=0, unicode="")
            )
            self.window.frame()

    def type(self, key, text):
        self.press(key)
        pygame.event.post(pygame.event.Event(pygame.TEXTINPUT, text=text))
        self.press("return")

    @property
    def page(self):
        return self.board.sheet.pages[self.board.page]


@settings(max_examples=25)
@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=5), st.integers(1, 5))
def test_chances_are_those_of_every_order_of_drawing(bids, places):
    expected = [0.0] * len(bids)
    for order in itertools.permutations(range(len(bids))):
        chance = math.prod(bids[n] / sum(bids[m] for m in order[place:]) for place, n in enumerate(order))
        for winner in order[:places]:
            expected[winner] += chance
    found = [chance_of_a_place(bid, bids[:n] + bids[n + 1 :], places) for n, bid in enumerate(bids)]
    assert found == pytest.approx(expected, abs=1e-4)


def test_hollands_cycle_is_worked_through_and_credit_goes_back_along_the_chain():
    lecturer = Lecturer(CHAIN)
    lecturer.type("m", "0011")
    assert lecturer.page.workings[1] == "rule 2 fails: nothing matches 1000"
    lecturer.type("p", "1")
    lecturer.press("right")
    bids = {rule: float(bid) for rule, bid in lecturer.page.columns["bid"].items()}
    assert bids == {1: 5, 3: 2.5} and lecturer.page.columns["chance"] == {1: "67%", 3: "33%"}
    lecturer.type("p", "2")
    lecturer.press("down")
    lecturer.type("g", "60")
    assert [paid[:3] for paid in lecturer.page.transfers] == [(2, 1, 20), ("reward", 2, 60)]
    assert lecturer.board.sheet.curves["strength"] == {1: 115, 2: 240, 3: 97.5}
    lecturer.press("r")
    assert lecturer.board.sheet.curves["strength"][1] == pytest.approx(115 - 5.75 + 24)


def test_xcs_turns_error_into_accuracy_and_fitness_and_says_why_a_rule_went():
    lecturer = Lecturer(SETS)
    lecturer.type("m", "10")
    lecturer.press("right")
    assert lecturer.page.workings[1].endswith("/ 0.6 = 900")
    lecturer.type("g", "1000")
    columns = lecturer.page.columns
    assert (columns["error"], columns["accuracy"][1], columns["fitness"]) == (
        {1: "0", 2: "360"},
        "1",
        {1: "0.6", 2: "0.08"},
    )
    lecturer.type("p", "3")
    lecturer.press(*["down"] * 60)
    assert any(
        "the population is full" in line
        for sheet in lecturer.board.sheets
        for line in sheet.pages[3].workings
    )


def test_what_is_refused_leaves_the_board_as_it_was_and_typed_rules_are_not_lost(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lecturer = Lecturer(CHAIN)
    for key, text, cause in (("m", "001", "has 3 bits"), ("a", "00x# / 1111", "'x'"), ("p", "0", "from 1")):
        lecturer.type(key, text)
        assert cause in lecturer.board.notice and len(lecturer.board.sheet.rules) == 3
        lecturer.press("escape")
    lecturer.type("a", "11## / 0000")
    lecturer.press("q")
    assert not lecturer.board.closed
    lecturer.press("y")
    assert lecturer.board.closed and len(read_rules(Path("mine-edited.rules")).rules) == 4


def test_a_robots_learned_rules_open_on_an_empty_list():
    simulation = Simulation(load("avoid"))
    simulation.step(50)
    lecturer = Lecturer(str(simulation.agent().controller.rules()))
    assert lecturer.board.sheet.rules and not lecturer.board.sheet.matched
    lecturer.type("m", ", ".join(simulation.agent().bus.messages()))
    assert lecturer.board.sheet.active
