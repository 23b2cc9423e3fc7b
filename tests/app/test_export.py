"""Exported controllers decide as the simulator's frozen rules do."""

import shutil

import numpy as np
import pytest
from exported import frozen, learned, recorded, replayed_in_c, replayed_in_python

from animat.cfs.rulefile import read_rules
from animat.scenarios.spec.sources import LIBRARY

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

XCS = {"controller.kind": "xcs"}
RAW = {"robot.detectors": [{"kind": "ring", "raw": True}, "body"]}
WIDE = {"robot.detectors": [{"kind": "ring", "beams": 72, "sectors": 36, "arc": 360}, "body"]}
LEARNED = {
    "holland": ("avoid", {}, 20_000, 100_000),
    "holland with memory": ("corridor", {}, 20_000, 100_000),
    "xcs": ("avoid", XCS, 10_000, 100_000),
    "holland with memory and episodes": ("goal", {"controller.holland.memory": True}, 3000, 2000),
    "holland on wide messages": ("avoid", WIDE, 10_000, 1000),
    "holland with two effectors": ("avoid", {"robot.effectors": ["drive", "compass"]}, 2000, 2000),
    "xcs, hardly taught": ("avoid", XCS, 30, 2000),
    "xcs on reals": ("avoid", XCS | RAW, 1000, 500),
    "xcs with amounts": ("xcs-steer", {}, 1000, 500),
    "xcs with no bits": ("frog", {}, 1000, 500),
}


def check_replays(rules, run, folder):
    expected = np.hstack([run.commands, run.amounts])
    assert len(np.unique(expected, axis=0)) > 1
    np.testing.assert_array_equal(replayed_in_python(rules, run), expected)
    np.testing.assert_array_equal(replayed_in_c(rules, run, folder), expected)


@needs_gcc
@pytest.mark.parametrize("case", LEARNED)
def test_learned_rules_decide_as_in_the_simulator(case, tmp_path):
    source, keys, training, steps = LEARNED[case]
    learned(source, path := tmp_path / "learned.rules", training, keys)
    check_replays(read_rules(path), recorded(frozen(source, path, keys), steps), tmp_path)


@needs_gcc
@pytest.mark.parametrize("name", ["wall-follower", "compass"])
def test_written_programs_decide_as_in_the_simulator(name, tmp_path):
    simulation = frozen(name, path := LIBRARY / "programs" / f"{name}.rules")
    rules = read_rules(path).for_robot("holland", simulation.agents[0].bus.layout)
    check_replays(rules, recorded(simulation, 5000), tmp_path)
