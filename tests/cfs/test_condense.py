"""Decision lists, and condensing both kinds of rules."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from animat.app.cli import app
from animat.cfs.condensing.comparison import Steps
from animat.cfs.condensing.decision_list import Entry, Problem, fit
from animat.cfs.kinds import LEARNERS
from animat.cfs.language.notation import notation_for
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import parse_rules, read_rules
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.scenarios import Simulation, load, run
from animat.scenarios.condensing import condense

BITS = np.array(list(itertools.product([False, True], repeat=5)))
PASSES = np.stack([~BITS, BITS], axis=2).reshape(len(BITS), -1)  # test 2n: bit n is 0; test 2n + 1: it is 1

conjunctions = st.dictionaries(st.integers(0, 4), st.integers(0, 1), min_size=1, max_size=3).map(
    lambda bits: tuple(sorted(2 * position + value for position, value in bits.items()))
)
lists = st.lists(st.builds(Entry, conjunctions, st.integers(0, 2)), max_size=12).map(
    lambda entries: [*entries, Entry((), 0)]
)


def choices_of(entries):
    return [next(e.choice for e in entries if all(row[test] for test in e.tests)) for row in PASSES]


def problem_of(choices):
    right = np.equal.outer(choices, range(3))
    return Problem(PASSES, right, np.ones_like(right), np.ones(len(right)))


@settings(max_examples=15)
@given(lists)
def test_a_fitted_list_makes_every_choice(entries):
    assert choices_of(fit(problem_of(choices_of(entries)), 1, 64)) == choices_of(entries)


@given(st.integers(0, 1000), conjunctions)
def test_the_search_weighs_examples_as_a_sum_over_rows_does(seed, known):
    random = np.random.default_rng(seed)
    passes, weights = PASSES[random.integers(0, 32, 150)], random.integers(1, 40, 150)
    sides = np.equal.outer(random.integers(0, 3, 150), range(2))  # helped, harmed, or neither
    problem = Problem(passes, sides, np.ones_like(sides), weights)
    gain, tests = problem.best_conjunction(*problem.right, known)

    def gain_of(tests):
        return int((weights * (sides @ [1, -1])) @ passes[:, tests].all(axis=1))

    assert (
        gain
        == gain_of(tests)
        >= max(
            gain_of(rival) for rival in [known, (), *zip(range(10))] if gain_of(rival) > 0 or rival == known
        )
    )


def test_a_default_with_two_exceptions_is_found_and_can_be_cut_short():
    entries = [Entry((1, 3, 5), 2), Entry((1,), 1), Entry((), 0)]
    problem = problem_of(choices_of(entries))
    assert len(fit(problem, 1, 64)) == 3
    assert len(fit(problem, 0.85, 64)) == len(fit(problem, 1, 2)) == 2


@pytest.mark.parametrize("kind", ["holland", "xcs"])
@settings(max_examples=15)
@given(entries=lists)
def test_the_written_figures_make_the_first_matching_rule_win(kind, entries):
    layout = Layout.joining([Port("eye", "input", (Field("bits", 5),))], [Port.for_commands("do", "abc")])
    notation, defaults = notation_for(kind), LEARNERS[kind].settings()
    nothing = Steps(*(np.zeros((0, 0), int) for _ in range(6)))
    condenser = notation.condenser(parse_rules(f"@controller {kind}"), layout, defaults, nothing)
    controller = LEARNERS[kind].build(defaults, MessageList(layout), Stream(0, "test"))
    controller.load(parse_rules(str(condenser.file([condenser.write(0, entry) for entry in entries]))))
    bids = [controller.appraise(["00" + "".join("01"[bit] for bit in row.tolist())]) for row in BITS]
    assert [np.argmax([bid or 0 for bid in row]) for row in bids] == choices_of(entries)


def test_avoid_condenses_to_a_short_file_that_drives_as_well(tmp_path):
    long, short = tmp_path / "long.rules", tmp_path / "short.rules"
    run(load("avoid"), save_rules=long)
    words = ["condense", str(long), "--scenario", "avoid", "--out", str(short), "--json"]
    told = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)
    assert told["rules"] == len(read_rules(short).rules) <= 32
    assert told["agreement"] >= 0.99

    def forward(path):
        frozen = load("avoid", {"steps": 2000, "controller": {"rules": path, "freeze": True}})
        return np.median([run(frozen.with_seed(seed)).agents[0].totals["forward"] for seed in range(1, 8)])

    assert forward(short) == pytest.approx(forward(long), rel=0.04)
    with pytest.raises(InputError, match="will not be written"):
        CliRunner().invoke(app, [*words[:5], str(long)], catch_exceptions=False)


@pytest.mark.parametrize("name", ["avoid", "xcs-avoid"])
def test_all_that_is_printed_is_the_same_list_again(animat, name):
    run(load(name, {"steps": 5000}), save_rules="long.rules")
    printed = animat(
        "condense", "long.rules", "--scenario", name, "--out", "short.rules", "--max-rules", 12
    ).out
    Path("pasted.rules").write_text(printed)
    frozen = (
        load(name, {"steps": 2000, "controller": {"rules": f"{file}.rules", "freeze": True}})
        for file in ("short", "pasted")
    )
    saved, pasted = (run(scenario).agents[0].totals for scenario in frozen)
    assert saved["reward"] == pasted["reward"] and 0 < saved["forward"] < 2000


@pytest.mark.parametrize(("name", "steps"), [("corridor", 40_000), ("real-multiplexer", 40_000)])
def test_memory_and_readings_are_condensed(name, steps):
    learning = Simulation(load(name))
    learning.step(steps)
    found = condense(learning.agents[0].controller.rules(), learning.scenario, quick=True, max_rules=12)
    assert len(found.rules.rules) <= 12
    assert min(found.agreement, found.figures["accuracy"]) > 0.95
