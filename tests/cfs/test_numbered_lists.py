"""In a numbered list with no figures, the first rule that matches decides."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.cfs.holland.learner import Learner as Holland
from animat.cfs.layout import accepts
from animat.cfs.rulefile import parse_rules
from animat.cfs.xcs.learner import Learner as Xcs
from animat.files.errors import InputError, notice
from animat.scenarios import Simulation, load

COMMANDS = ["00", "01", "10"]
lists = st.lists(st.tuples(st.text("01##", min_size=4, max_size=4), st.sampled_from(COMMANDS)), max_size=30)


@pytest.mark.parametrize(("learner", "field"), [(Holland, "input 0"), (Xcs, "the input")])
@given(lists)
def test_the_first_match_decides(learner, field, entries):
    entries = [*entries, ("####", "00")]
    lines = (f"{n} IF {field} is {bits} THEN {command}" for n, (bits, command) in enumerate(entries, 1))
    learner = learner(4, COMMANDS if learner is Holland else 3)
    learner.controller.frozen = True
    learner.controller.load(parse_rules("\n".join(lines)))
    for bits in map("".join, itertools.product("01", repeat=4)):
        first = next(command for pattern, command in entries if accepts(pattern, bits))
        assert learner.decide(bits) == first == COMMANDS[learner.act([int(bit) for bit in bits])]


@pytest.mark.parametrize(
    ("text", "in_order", "warned"),
    [
        ("1. IF a THEN b\n2) Always c  protected=yes\n5  Always d ; one was deleted", True, False),
        ("2 IF a THEN b\n1 Always c", False, True),
        ("1 IF a THEN b\nAlways c", False, True),
        ("1 IF a THEN b\n2 Always c  strength=3", False, True),
        ("1 IF a THEN b  strength=1\n2 Always c  strength=3", False, False),
        ("IF a THEN b\nAlways c", False, False),
    ],
)
def test_numbers_that_do_not_count_are_not_ignored_silently(text, in_order, warned, capsys):
    notice.cache_clear()
    assert parse_rules(text).in_order == in_order
    assert ("the numbers are ignored" in capsys.readouterr().err) == warned


def test_a_list_that_is_too_long_is_refused():
    with pytest.raises(InputError, match="at most 1,000"):
        parse_rules("\n".join(f"{n} Always forward" for n in range(1001)))


def test_a_list_keeps_its_order_when_it_is_saved_or_printed(animat, tmp_path):
    (tmp_path / "a.rules").write_text(
        "1. IF front is clear THEN forward\n2) Always turn left\n3 Always forward"
    )
    frozen = ("run", "avoid", "--steps", 300, "--freeze", "--json", "--rules")
    first = animat(*frozen, "a.rules", "--save-rules", "b.rules").json["agents"][0]
    printed = animat("rules", "a.rules", "--scenario", "avoid").out.split("\n\n")[1]
    assert not parse_rules(printed).in_order
    (tmp_path / "c.rules").write_text(printed)
    for file in ("b.rules", "c.rules"):
        assert animat(*frozen, file).json["agents"][0]["pose"] == first["pose"]
    assert first["totals"]["forward"] > 0


def test_a_list_that_remembers_gets_a_memory():
    controller = Simulation(load("avoid")).agents[0].controller
    controller.load(parse_rules("1 IF bumped THEN remember 01\n2 Always forward"))
    assert controller.rules().options == {"memory": "yes"}


def test_sentences_with_no_robot_are_not_given_numbers(animat, tmp_path):
    (tmp_path / "a.rules").write_text(text := "IF bumped THEN turn left\nAlways forward\n")
    assert animat("rules", "a.rules").out == text
