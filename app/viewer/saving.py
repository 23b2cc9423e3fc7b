"""Files that are made without being named by the user. None replaces another."""

import itertools
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from animat.files.documents import to_yaml
from animat.files.errors import InputError
from animat.files.writing import write_text
from animat.interfaces.arena.world import ArenaWorld
from animat.scenarios.outputs import rule_paths, save_rules
from animat.scenarios.runs.assembly import assemble
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.loading import load
from animat.scenarios.spec.schema import Scenario


def new_path(name: str, suffix: str, written: Callable[[Path], Iterable[Path]] = lambda path: [path]) -> Path:
    """The first of NAME, NAME-2 ... in the present folder, none of whose `written` files is there."""
    stem = re.sub(r"[^\w-]+", "-", name)[:100].strip("-") or "animat"
    paths = (Path(f"{stem}{f'-{n}' * (n > 1)}{suffix}") for n in itertools.count(1))
    return next(path for path in paths if not any(p.exists() or p.is_symlink() for p in written(path)))


def keep_rules(simulation: Simulation) -> list[Path]:
    path = new_path(simulation.scenario.name, ".rules", lambda path: rule_paths(simulation, path).values())
    save_rules(simulation, path)
    return [*rule_paths(simulation, path).values()]


def keep_world(scenario: Scenario, simulation: Simulation) -> Path:
    """The scenario, starting with the obstacles and robots where they now are in a simulation.

    Events and expectations are left out, because they were written for the world as it was.
    """
    world = simulation.world
    if not isinstance(world, ArenaWorld):
        raise InputError("only an arena can be edited and saved")
    kept = {"seed", "dt", "world", "robot", "controller", "robots"} | (
        {"steps"} if scenario.steps < MAX_STEPS else set()
    )
    data: dict[str, Any] = scenario.model_dump(mode="json", by_alias=True, exclude_unset=True, include=kept)
    data["world"]["obstacles"] = [
        {"kind": shape.kind} | shape.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        for shape in world.obstacles()
    ]
    robots = [(data["robots"][a.name] if scenario.robots else data)["robot"] for a in simulation.agents]
    for robot, agent in zip(robots, simulation.agents):
        robot["start"] = [*agent.pose]
    try:
        assemble(load(data))
    except InputError:  # a robot may stand in a nook that will not do for a start
        for robot in robots:
            del robot["start"]
        assemble(load(data))
    path = new_path(f"{scenario.name}-edited", ".scenario.yaml")
    write_text(path, to_yaml(data))
    return path
