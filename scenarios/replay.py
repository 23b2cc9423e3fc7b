"""The command that repeats a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from animat.files.documents import as_typed, plain
from animat.files.shell import command_line, short_path
from animat.scenarios.spec.held_out import HeldOut
from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.spec.sources import LIBRARY, find
from animat.scenarios.workers.plugins import plugin_files


def replay(scenario: Scenario, command: str, *options: object, seeded: bool = True) -> str:
    """An `animat` command for the scenario's file, plug-ins, overrides and seed, quoted for the shell."""
    words: list[object] = ["animat", command, _source(scenario)]
    for plugin in plugin_files(scenario):
        words += ["--plugin", short_path(plugin)]
    for key, value in settings_of(scenario).items():
        words += ["--set", f"{key}={as_typed(value)}"]
    return command_line([*words, *("--seed", scenario.seed) * seeded, *options])


def evaluate_command(scenario: Scenario, worlds: HeldOut, rules: Mapping[str, str]) -> str:
    """The command that evaluates rule files, which are given by their keys, in these worlds."""
    courses = [str(short_path(course)) for course in worlds.courses]
    examined = revise(scenario, {"world.courses": courses}) if courses else scenario
    options = [word for key, path in rules.items() for word in ("--set", f"{key}={path}")]
    options += [f"--{key}={value}" for key in ("repeats", "steps") if (value := getattr(worlds, key))]
    return replay(examined, "evaluate", *options, seeded=False)


def settings_of(scenario: Scenario) -> Mapping[str, Any]:
    """All that is set on top of the scenario's file, except seeds, in the order that it is applied."""
    return {key: plain(value) for key, value in scenario.overrides.items() if key not in ("seed", "seeds")}


def _source(scenario: Scenario) -> str:
    file = Path(scenario.typed.place.source)
    if file.parent == LIBRARY and find(file.stem) == file:
        return file.stem
    file = short_path(file)
    return f"./{file}" if str(file).startswith("-") else str(file)
