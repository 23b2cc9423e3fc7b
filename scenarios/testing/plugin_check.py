"""Try a plug-in out, and explain what it gets wrong."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from animat.interfaces.plugins import contract, register
from animat.interfaces.plugins.adapters import fault
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import load, revise
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.plugins import plugins_of

STEPS = 400


def check_plugin(plugin: type[contract.Plugin], source: str | Path = "avoid", **keys: Any) -> None:
    """Raise InputError unless a plug-in answers properly, repeats itself, and resumes from a checkpoint.

    It is tried in a scenario, with `keys` as its arguments. If the scenario already has it, and no keys
    are given, it is tried as it stands there, beside any plug-ins that it shares state with.
    """
    scenario = _using(load(source), register(plugin), keys)
    whole_run = _course(Simulation(scenario), STEPS)
    if _course(Simulation(scenario), STEPS) != whole_run:
        cause = (
            "acts differently in two runs of one seed: draw from self.random, and keep state off the class"
        )
        raise fault(plugin, cause)
    halted = Simulation(scenario)
    halted.step(STEPS // 2)
    with tempfile.TemporaryDirectory() as folder:
        save_checkpoint(halted, Path(folder, "halfway"))
        resumed = Checkpoint.read(Path(folder, "halfway")).resume(scenario)
    if _course(resumed, STEPS // 2) != whole_run[STEPS // 2 :]:
        blame = "it is not stateless" if plugin.stateless else "get_state or set_state leaves something out"
        raise fault(plugin, f"acts differently after a checkpoint, so {blame}")


def _using(scenario: Scenario, plugin: type[contract.Plugin], keys: Mapping[str, Any]) -> Scenario:
    named = {"kind": plugin.kind, **keys}
    overrides: dict[str, Any] = {"robots": None, "events": None, "expect": None, "steps": STEPS}
    overrides["controller"] = {"kind": "random", "rules": None}
    if issubclass(plugin, contract.Controller):
        overrides["controller"] |= {"kind": plugin.kind, "options": keys}
    elif not keys and plugin in plugins_of(scenario):
        del overrides["robots"]
    elif issubclass(plugin, contract.Reward):
        overrides["robot.reward"] = named
    elif issubclass(plugin, contract.Effector):
        overrides["robot.effectors"] = [named]
    else:
        overrides[f"robot.detectors.{len(scenario.robot.detectors)}"] = named
    return revise(scenario, overrides)


def _course(simulation: Simulation, steps: int) -> list[tuple[Any, ...]]:
    course, agent = [], simulation.agents[0]
    for _ in range(steps):
        simulation.step()
        course.append((agent.trail.digest, agent.bus.messages(), agent.bus.readings.tolist()))
    return course
