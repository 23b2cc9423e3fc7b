"""Files saved in each released format must open, whole, for ever. Never save them again."""

from pathlib import Path

import numpy as np
import pytest

from animat.cfs.rulefile import read_rules
from animat.scenarios import Simulation, load
from animat.scenarios.checkpoint import Checkpoint

SCENARIOS = sorted(Path(__file__).parent.glob("format-*/*.yaml"))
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
    assert np.array_equal(simulation.world.counts[:, columns], checkpoint.arrays["world.counts"])
    for agent, rules in rules_of(simulation, path):
        assert listed(agent.controller.rules()) == listed(rules)
    simulation.step(1500)
    assert len(simulation.windows()) == 3


@stored
def test_a_rule_file_opens_whole(path):
    for agent, rules in rules_of(Simulation(load(path)), path):
        agent.controller.load(rules)
        assert listed(agent.controller.rules()) == listed(rules)
