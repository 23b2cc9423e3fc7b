"""The files that a scenario's runs read."""

import hashlib
from pathlib import Path

from animat.scenarios.spec.schema import Scenario


def world_files(scenario: Scenario) -> list[Path]:
    """Its map or maze, with any image that the map names."""
    return list(scenario.world.files())


def rule_files(scenario: Scenario) -> list[Path]:
    return [member.controller.rules for member in scenario.members.values() if member.controller.rules]


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
