"""From format 2, of release 0.2, to format 3: the arena and its robots."""

import math
from typing import Any

import numpy as np

from animat.files.migrations.saved_run import SavedRun

RETIRED: dict[str, str] = {}

# Every robot was a disc that did at once what it was told.
_IDEAL = dict.fromkeys(("size", "points", "grip", "wheel_speed", "track")) | {"axle": 0.0, "latency": 0.0}
_BURGER_RING = {
    "beams": 360,
    "arc": 360,
    "sectors": 12,
    "range": 3.5,
    "thresholds": [0.3, 0.12],
    "noise": 0.01,
}
_JACKAL_RING = {"beams": 720, "arc": 270, "sectors": 9, "range": 30, "thresholds": [0.8, 0.3]}
_MODELS: dict[str, dict[str, Any]] = {
    "thymio2": {"radius": 0.08},
    "turtlebot3": {"detectors": [{"kind": "ring", **_BURGER_RING}, "body"]},
    "jackal": {
        "radius": 0.267,
        "detectors": [{"kind": "ring", **_JACKAL_RING}, "body"],
        "effectors": [{"kind": "wheels", "turn": 229, "acceleration": [20, 1432]}],
    },
}
_RENAMED = {
    r"^world\.obstacles\.": "world.solids.",
    r"^world\.robots\.(\d+)\.body\.": r"world.trackers.\1.robot.",
    r"^world\.robots\.": "world.trackers.",
    r"^world\.targets\.stream\.": "world.food_stream.",
}
_FOOD, _REGIONS, _FIRST_THINGS = range(3)  # labels in the table of bodies
_TOUCHED = 1


def earlier_model(model: str, layout: Any) -> dict[str, Any]:
    """The keys that a model filled in when rules with this `Layout` were saved. Empty if they are today's."""
    records_body = any("radius" in port.details for port in layout.outputs)
    if records_body or any("outline" in port.details for port in layout.inputs):
        return {}
    return _IDEAL | _MODELS.get(model, {})


def settings(run: SavedRun) -> None:
    world = run.header["scenario"]["world"]
    if world["kind"] != "arena":
        return
    if world.get("map"):
        world["map"]["trust_thresholds"] = True
    for things in world.get("things", ()):
        things["kind"] = "disc"
    for robot in (member["robot"] for member in run.members()):
        robot.update(_IDEAL)
        if robot["reward"]["kind"] == "arena":
            robot["reward"]["headway"] = False
        for detector in robot["detectors"]:
            detector.update({"min_range": 0.0} if detector["kind"] == "ring" else {})
    counters = run.header["counters"]
    if "level_steps" in counters:  # there was one for all levels
        first, *others = (f"level_steps:{level['name']}" for level in world["levels"])
        column = counters.index("level_steps")
        counters[column : column + 1], counters[len(counters) :] = [first], others
        for table, names in ((run.state, ("world.counts", "windows")), (run.header["marked"], None)):
            for name in names or list(table):
                counts = np.asarray(table[name])
                table[name] = np.concatenate([counts, counts[..., [column] * len(others)]], axis=-1)


def state(run: SavedRun, simulation: Any) -> None:
    if run.header["scenario"]["world"]["kind"] != "arena":
        return
    run.rename(_RENAMED)
    arena = simulation.world
    touched = _targets(run.state, arena) + _tasks(run, arena)
    for number, tracker in enumerate(arena.trackers):
        state, own = run.state, f"world.trackers.{number}."
        state[f"{own}robot.contacts.memo"] = [
            [*what, _TOUCHED, 0, 0] for robot, *what in touched if robot == number
        ]
        if f"{own}next_drift" in state:  # it was in radians
            state[f"{own}next_drift"] /= math.radians(tracker.settings.heading_noise) or 1.0
        for axis in "xy":
            state[f"{own}headway.{axis}"] = state[f"{own}robot.{axis}"]


def _targets(state: dict[str, Any], arena: Any) -> list[tuple[int, int, int]]:
    """Move the food and the regions into the table. Gives each robot, label and member that were touching."""
    edited = state.get("world.targets.memo", {}).get("regions")
    memo = state.get("world.memo", {"course": 0, "seed": arena.seed})
    state["world.memo"] = memo | {"regions": edited}
    if (food := state.get("world.targets.food")) is not None:
        shown = np.arange(len(food)) < state.get("world.targets.pieces", len(food))
        _put(state, "world.pieces.", food, shown)
    listed = (
        [r["name"] for r in edited] if edited else [r.name for r in arena.courses[memo["course"]].regions]
    )
    names = list(dict.fromkeys((*arena.region_names, *listed)))
    inside = np.argwhere(state.get("world.targets.inside", [[]])).tolist()
    return [(robot, _REGIONS, names.index(listed[row])) for robot, row in inside if row < len(listed)]


def _tasks(run: SavedRun, arena: Any) -> list[tuple[int, int, int]]:
    """Things, levels and carrying were parts of one extension, and each cue was a further one."""
    labels, levels, touched = len(arena.plan.things), len(arena.plan.levels), []
    firsts = {"things": 0, "levels": labels, "carrying": labels + levels}
    first_cue = labels + levels + arena.plan.has_loads - bool(labels or levels)
    run.state = {_task_name(name, firsts, first_cue): value for name, value in run.state.items()}
    for label in range(labels):
        state, own = run.state, f"world.tasks.{label}."
        shown = (state[f"{own}carriers"] < 0) & state[f"{own}present"]
        _put(state, f"{own}group.", state[f"{own}places"], shown)
        touching = np.argwhere(state[f"{own}touching"] & shown).tolist()
        touched += [(robot, _FIRST_THINGS + label, thing) for robot, thing in touching]
    return touched


def _task_name(name: str, firsts: dict[str, int], first_cue: int) -> str:
    if not name.startswith("world.extensions."):
        return name
    _, _, number, part, *rest = name.split(".")
    if part in firsts:
        return ".".join(("world.tasks", str(firsts[part] + int(rest[0])), *rest[1:]))
    return ".".join(("world.tasks", str(first_cue + int(number)), part, *rest))


def _put(state: dict[str, Any], group: str, places: Any, shown: Any) -> None:
    columns = {"xs": places[:, 0].copy(), "ys": places[:, 1].copy(), "shown": shown, "memo": len(places)}
    state.update({group + name: value for name, value in columns.items()})
