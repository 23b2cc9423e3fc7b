"""Files saved in each released format must open, whole, for ever. Never save them again."""

import copy
from pathlib import Path

import numpy as np
import pytest

from animat.cfs.rulefile import parse_rules, read_rules
from animat.scenarios import Simulation, load, run
from animat.scenarios.checkpoint import Checkpoint

SCENARIOS = sorted(Path(__file__).parent.glob("format-*/*.yaml"))
TEXTBOOK = {"economy": "textbook"}
stored = pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: f"{path.parent.name}/{path.stem}")


def rules_of(simulation, path):
    """Each learner with the rules that were saved for it."""
    files = {agent: path.with_suffix(f".{agent.name}.rules") for agent in simulation.agents}
    found = {agent: read_rules(file) for agent, file in files.items() if file.exists()}
    assert found
    return found.items()


def listed(rules):
    return [str(rule) for rule in rules.rules]


@stored
def test_a_checkpoint_opens_whole_and_goes_on(path):
    checkpoint = Checkpoint.read(path.with_suffix(".checkpoint"))
    simulation = checkpoint.resume(load(path))
    assert (simulation.steps, len(simulation.windows())) == (1500, 1)
    columns = [simulation.world.counters.index(name) for name in checkpoint.header["counters"]]
    assert np.array_equal(simulation.world.counts[:, columns], checkpoint.state["world.counts"])
    for agent, rules in rules_of(simulation, path):
        assert listed(agent.controller.rules()) == listed(rules)
    simulation.step(1500)
    assert len(simulation.windows()) == 3


@stored
def test_a_rule_file_opens_whole(path):
    for agent, rules in rules_of(Simulation(load(path)), path):
        agent.controller.load(rules)
        assert listed(agent.controller.rules()) == listed(rules)


@pytest.mark.parametrize(
    ("name", "metric", "then"), [("forage", "food", 74), ("woods", "steps_to_food", 2.2)]
)
def test_rules_of_format_1_drive_as_they_did_and_ignore_the_reward(name, metric, then, tmp_path):
    """`then` is what release 0.1 got from them. With their bids simply added up, they get 8 and 9."""
    keys = {"seed": 1, "steps": 5000, "expect": [], "controller.freeze": True}
    old, saved = Path(__file__).with_name("format-1") / f"{name}.rules", tmp_path / "saved.rules"
    first = run(load(name, keys | {"controller.rules": old}), save_rules=saved).agents[0]
    assert first.totals[metric] == pytest.approx(then, rel=0.3)
    unpaid = {"robot.reward.food": 0}
    again = run(load(name, keys | unpaid | {"controller.rules": saved})).agents[0]
    assert (again.pose, again.totals[metric]) == (first.pose, first.totals[metric])


@pytest.mark.parametrize(("support", "options"), [("sum", {}), ("best", TEXTBOOK), ("drawn", TEXTBOOK)])
def test_option_support_becomes_the_economy_of_frozen_rules_only(support, options):
    text = Path(__file__).with_name("format-2").joinpath("arena.holland.rules").read_text(encoding="utf-8")
    rules = parse_rules(f"@option support {support}\n{text}")
    assert rules.options == options
    event = {"at": 50, "do": "set", "values": {"controller.holland.mutation": 0.1}}
    simulation = Simulation(load({"robot": {"detectors": ["ring", "body", "beacon"]}, "events": [event]}))
    controller = simulation.agent().controller
    for controller.frozen in (False, True):
        controller.load(rules)
        assert controller.rules().options == (options if controller.frozen else {})
    twin = copy.deepcopy(simulation)
    simulation.step(100), twin.step(100)
    assert simulation.digest() == twin.digest()
