"""`Simulation.why()`, checked against the rules themselves."""

import csv
import itertools

import pytest

from animat.cfs import reasons
from animat.cfs.senses import Senses, changed, winner
from animat.files.errors import InputError
from animat.scenarios import Simulation, load, run

BY_A_WALL = {"robot": {"start": [5.6, 3, 0]}}
SWERVING = """
IF anything THEN turn left   strength=20
IF front is clear AND front-left is clear THEN forward   strength=2000
"""


def written(tmp_path, rules, source=BY_A_WALL):
    (tmp_path / "mine.rules").write_text(rules)
    simulation = Simulation(
        load(source, {"controller": {"rules": str(tmp_path / "mine.rules"), "freeze": True}})
    )
    simulation.step()
    return simulation


@pytest.mark.parametrize("budget", [reasons.MOST_TRIED, 1])
def test_a_default_rule_wins_because_another_has_stopped_matching(tmp_path, monkeypatch, budget):
    monkeypatch.setattr(reasons, "MOST_TRIED", budget)
    why = written(tmp_path, SWERVING).why()
    assert (why.command, why.explored) == ("turn left", False)
    assert why.reasons == {"front-left": "near", "front": "near"}
    assert why.text.startswith("Turns left because front-left and front are near. Were they clear, forward")
    assert why.bids["forward"] is None and why.bids_instead["forward"] > why.bids_instead["turn left"]


def test_going_forward_is_put_down_to_what_would_stop_it(tmp_path):
    why = written(tmp_path, SWERVING, {"robot": {"start": [3, 3, 0]}}).why()
    assert (
        why.command == "forward"
        and [*why.reasons.values()] == ["clear"]
        and "turn left would win" in why.text
    )


def test_a_command_that_no_rule_offers_is_called_a_guess(tmp_path):
    why = written(tmp_path, "IF bumped THEN forward").why()
    assert "guess" in why.text and not why.reasons and not why.explored


@pytest.mark.parametrize("name", ["avoid", "xcs-avoid"])
def test_reasons_are_true_and_fewest_and_asking_changes_nothing(name):
    simulation = Simulation(load(name))
    simulation.step(simulation.scenario.steps - 300)
    agent, turns = simulation.agent(), []
    senses, commands = Senses(agent.bus.layout), agent.bus.layout.outputs[0].commands
    while not simulation.finished:
        simulation.loop.sense()
        read = senses.read(agent.bus.messages(), [])
        simulation.step()
        simulation.loop.sense()  # as the window does, which puts the next step's messages on the list
        why = simulation.why()
        assert why.sensed == read and why.command == commands[agent.controller.output.commands[0]]
        changes = {n: value for n, value in enumerate(why.supposed) if value != read[n]}
        rival = winner(senses.bids(agent.controller, why.supposed))
        assert len(changes) == len(why.reasons) and (not changes or commands[rival] != why.command)
        for fewer in itertools.combinations(changes.items(), max(len(changes) - 1, 0)):
            if changes and "close call" not in why.text:
                assert winner(senses.bids(agent.controller, changed(read, dict(fewer)))) != rival
        turns += [why] * (why.command != "forward" and not why.explored)
    assert simulation.digest() == run(load(name)).digest
    if name == "avoid":
        assert sum("near" in "".join(why.reasons.values()) for why in turns) >= 0.9 * len(turns) > 0


@pytest.mark.parametrize("name", ["avoid", "xcs-avoid"])
def test_an_exploratory_draw_is_called_one_in_the_answer_the_trace_and_a_restored_run(name, tmp_path):
    scenario = load(name, {"steps": 80})
    run(scenario, trace=tmp_path / "t.csv", trace_messages=True)
    simulation, twin = Simulation(scenario), Simulation(scenario)
    with (tmp_path / "t.csv").open() as file:
        rows = [*csv.DictReader(file)]
    for row in rows:
        simulation.step()
        twin.restore(simulation.snapshot())
        why = simulation.why()
        assert (row["why"], row["explored"]) == (why.text, str(int(why.explored)))
        assert why.explored == ("to explore" in why.text) and not (why.explored and why.reasons)
        assert twin.why().text == why.text
    assert simulation.agent().trail.explored_steps == sum(row["explored"] == "1" for row in rows) > 20


def test_a_real_reading_can_be_the_reason(tmp_path):
    rules = "IF front is at most 0.4 THEN turn left predicts 9\nIF anything THEN forward predicts 5"
    robot = {"start": [5.6, 3, 0], "detectors": [{"kind": "ring", "raw": True}]}
    (tmp_path / "x.rules").write_text(rules)
    controller = {"kind": "xcs", "rules": str(tmp_path / "x.rules"), "freeze": True}
    simulation = Simulation(load({"robot": robot, "controller": controller}))
    simulation.step()
    why = simulation.why()
    assert [*why.reasons] == ["front"] and why.instead == {"front": "1 m"}


def test_a_control_says_only_what_it_did_and_nothing_is_explained_before_the_first_step():
    simulation = Simulation(load({"controller": {"kind": "fixed"}}))
    with pytest.raises(InputError, match="before the first step"):
        simulation.why()
    simulation.step()
    assert (simulation.why().command, simulation.why().reasons) == ("forward", {})


def test_no_reason_is_given_for_a_command_that_won_no_place_in_the_textbooks_auction():
    simulation, guesses = Simulation(load("textbook")), 0
    controller = simulation.agent().controller
    controller.recording = True
    for _ in range(100):
        simulation.step()
        (decision,) = controller.record().decisions
        assert decision.at_random == ("by a guess" in simulation.why().text)
        assert "since learned" not in simulation.why().text or not controller.record().auctioned
        guesses += decision.at_random
    assert 0 < guesses < 100
