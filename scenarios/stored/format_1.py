"""Turn a format 1 checkpoint into format 2. Parts whose values changed meaning convert them in `upgrade`."""

import re
from typing import Any

from animat.cfs.kinds import LEARNERS
from animat.scenarios.stored.archive import Arrays

_COUNTERS = """reward episodes learning_problems trials trial_steps trial_reward successes scored_steps
    summed_error trial_score rules"""
_ARENA_COUNTERS = "collisions forward cells distance food goals"
_RENAMED = {
    r"^world\.status\.": "world.statuses.0.",
    r"^world\.things\.": "world.obstacles.",
    r"^world\.runners\.(\d+)\.robot\.": r"world.robots.\1.body.",
    r"^world\.runners\.": "world.robots.",
}


def upgrade(header: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    scenario = header["scenario"]
    for member in (scenario, *scenario["robots"].values(), *header["members"]):
        _upgrade_member(member)
    # Format 1 does not say which keys were typed in the file, only which were set on top of it.
    given = [key.split(".") for key in header["overrides"]]
    header |= {
        "given": [*given, ["events"]],
        "given_by_user": given,
        "counters": _counters(scenario["world"]),
        "values": {_renamed(name): value for name, value in header["values"].items()},
    }
    return header, {_renamed(name): array for name, array in arrays.items()}


def _upgrade_member(member: dict[str, Any]) -> None:
    controller = member["controller"]
    for name in LEARNERS.keys() & controller.keys():
        controller[name] = LEARNERS[name].upgrade(controller[name])
    for detector in member["robot"]["detectors"]:
        if detector["kind"] == "ring" and detector["arc"] == 360 and detector["sectors"] is None:
            detector["sectors"] = min(7, detector["beams"])  # the default then, all round too


def _counters(world: dict[str, Any]) -> list[str]:
    if world["kind"] != "arena":
        return _COUNTERS.split()
    regions = [f"entered:{region['name']}" for region in world["regions"]]
    return [*_COUNTERS.split(), *_ARENA_COUNTERS.split(), *regions]


def _renamed(name: str) -> str:
    for old, new in _RENAMED.items():
        name = re.sub(old, new, name)
    return name
