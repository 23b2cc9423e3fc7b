"""The files that a scenario's runs read."""

import hashlib
from pathlib import Path

from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario


def world_files(scenario: Scenario) -> list[Path]:
    """Its map, maze or courses, with the files that they name in turn."""
    return list(scenario.world.files())


def held_out_files(scenario: Scenario) -> list[Path]:
    """The courses that its rules are judged on, with the files that they name in turn."""
    judged = [scenario.keep_best, *(expectation.held_out for expectation in scenario.expect)]
    courses = list(dict.fromkeys(course for worlds in judged if worlds for course in worlds.courses))
    return world_files(revise(scenario, {"world.courses": courses})) if courses else []


def rule_files(scenario: Scenario) -> list[Path]:
    """The shared controller's too, which is checked even if every robot has its own."""
    controllers = [scenario.controller, *(member.controller for member in scenario.robots.values())]
    return list(dict.fromkeys(controller.rules for controller in controllers if controller.rules))


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
