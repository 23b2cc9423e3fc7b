"""From format 1, of release 0.1, to format 2."""

import dataclasses
import re
from typing import Any

import numpy as np

from animat.files.migrations.saved_run import SavedRun

_PATCHES = """mistakes punishment detour margin probation patience caution support bankruptcy covering replace
    inheritance action_mutation"""
RETIRED = {
    f"controller.holland.{key}": "delete the key, since rules that pool their bids do not need it"
    for key in _PATCHES.split()
} | {
    f"controller.holland.{key}": "delete the key, or set `preset: textbook` for the textbook's way"
    for key in ("specificity", "active", "suppliers")
}
SECTORS = 7  # a ring had so many unless it said otherwise, even if it went all round

_POOLED_ALREADY = "problem"  # the detector of the multiplexer, the one world where all bids were added up
_HOLLAND_KEYS = ("preset", "memory", "conditions", "bid_ratio")  # the others have changed their meaning
_COUNTERS = """reward episodes learning_problems trials trial_steps trial_reward successes scored_steps
    summed_error trial_score rules"""
_ARENA_COUNTERS = "collisions forward cells distance food goals"
_RENAMED = {
    r"^world\.status\.": "world.statuses.0.",
    r"^world\.things\.": "world.obstacles.",
    r"^world\.targets\.0\.": "world.targets.",
    r"^world\.runners\.(\d+)\.robot\.": r"world.robots.\1.body.",
    r"^world\.runners\.": "world.robots.",
}


def settings(run: SavedRun) -> None:
    for member in run.members():
        controller = member["controller"]
        controller["holland"] = {k: v for k, v in controller["holland"].items() if k in _HOLLAND_KEYS}
        controller["xcs"]["specified_bits"] = 0  # there was no limit
        for detector in member["robot"]["detectors"]:
            if detector["kind"] == "ring" and detector["arc"] == 360 and detector["sectors"] is None:
                detector["sectors"] = min(SECTORS, detector["beams"])
    # Format 1 does not say which keys were typed in the file, only which were set on top of it.
    given = [key.split(".") for key in run.header["overrides"]]
    run.header |= {
        "given": [*given, ["events"]],
        "given_by_user": given,
        "incomplete": True,
        "counters": _counters(run.header["scenario"]["world"]),
    }
    run.rename(_RENAMED)


def _counters(world: dict[str, Any]) -> list[str]:
    if world["kind"] != "arena":
        return _COUNTERS.split()
    regions = [f"entered:{region['name']}" for region in world["regions"]]
    return [*_COUNTERS.split(), *_ARENA_COUNTERS.split(), *regions]


def state(run: SavedRun, simulation: Any) -> None:
    """The detectors' messages and the internal ones were kept apart. Now they share the message list."""
    values = run.state
    for robot, agent in enumerate(simulation.agents):
        bus, own = f"agents.{robot}.bus.", f"agents.{robot}.controller."
        messages = values[f"{bus}inputs"]
        if count := values.get(f"{own}winners.count"):
            internal = values[f"{own}winners.bits"][:count][values[f"{own}winners.stays"][:count]]
            messages = np.concatenate([messages, internal])
        messages = messages[: len(agent.bus.bits)]
        values[f"{bus}bits"] = np.concatenate([messages, agent.bus.bits[len(messages) :]])
        values[f"{bus}count"] = len(messages)
    for robot, own in run.controllers("holland"):
        for name in (f"{own}population.strength", f"{own}population.uses"):
            values[name] = np.pad(values[name], (0, -len(values[name]) % 64))
        memory = values[f"{own}memo"]["memory"] = values[f"{own}tuning.memory"]
        textbook = run.header["members"][robot]["controller"]["holland"]["preset"] == "textbook"
        if values[f"{own}population.uses"].any() and not (memory or textbook):
            detector = simulation.agents[robot].bus.layout.inputs[0].name
            values[f"{own}unpooled.support"] = detector != _POOLED_ALREADY


def rule_file(file: Any) -> Any:
    """Format 1 had no options. They follow from the rules, and from the defaults that their world had."""
    layout, origins = file.layout, [rule.figures.get("origin") for rule in file.rules]
    learned = [rule for rule, origin in zip(file.rules, origins) if origin in ("covering", "breeding")]
    options = {}
    if file.kind == "holland" and layout and layout.inputs and learned and "random" not in origins:
        actions = (re.sub(r"[\s_]", "", rule.text.partition("/")[2]) for rule in learned)
        if any(action.startswith(layout.tag(len(layout.inputs))) for action in actions):
            options = {"memory": "yes"}
        elif layout.inputs[0].name != _POOLED_ALREADY and any(rule.number("uses", 0) for rule in learned):
            options = {"support": "drawn"}
    # Rules that evolution had bred were saved as if a person had written them, and some can never act.
    strict = file.strict and "file" not in origins
    return dataclasses.replace(file, options=options | dict(file.options), strict=strict)


def with_earlier_sectors(detectors: tuple[Any, ...], layout: Any) -> tuple[Any, ...]:
    """A robot's detectors, with 7 sectors in each all-round ring that gives none and has 7 in a `Layout`."""
    fitted = list(detectors)
    for number, (ring, port) in enumerate(zip(detectors, layout.inputs)):
        by_default = ring.kind == port.name == "ring" and ring.arc == 360 and not ring.sectors
        if by_default and len(port.fields or port.reals) == SECTORS < ring.beams:
            fitted[number] = ring.model_copy(update={"sectors": SECTORS})
    return tuple(fitted)
