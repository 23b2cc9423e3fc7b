"""Keys that follow from others: the robots that a `count` stands for, and whether `coverage` is measured."""

from animat.interfaces.robot import MAX_ROBOTS
from animat.scenarios.spec.overlay import Typed, overlay

SOLE_ROBOT = "robot"


def with_implied(typed: Typed) -> Typed:
    return _with_coverage(with_counts_expanded(typed))


def with_counts_expanded(typed: Typed) -> Typed:
    """An entry such as `robot-3` goes on top of the third of the counted robots, and is not counted again."""
    listed, shared = typed.at("robots"), typed.at("robot")
    if not isinstance(listed.value, dict | None):
        return typed
    entries = dict(listed.mapping)
    if all(name.rpartition("-")[0] == SOLE_ROBOT for name in entries) and _count(shared) > 1:
        entries = {SOLE_ROBOT: Typed({}, shared.at("count").place)} | entries
    members: dict[str, Typed] = {}
    for name, entry in entries.items():
        count = _count(entry, entry.at("robot"), shared)
        if name in members or len(members) > MAX_ROBOTS:
            continue
        for member in (f"{name}-{number}" for number in range(1, count + 1)) if count > 1 else (name,):
            own = entries.get(member, entry)
            members[member] = entry if own is entry or own.value is None else overlay(entry, own)
    if list(members) == list(listed.mapping):
        return typed
    return Typed(typed.mapping | {"robots": Typed(members, listed.place)}, typed.place)


def _count(*sections: Typed) -> int:
    """A count that makes no sense stands for one robot, whose settings then refuse it."""
    given = next((each.at("count").value for each in sections if each.at("count").value is not None), 1)
    return int(given) if isinstance(given, int | float) and 1 <= given <= MAX_ROBOTS else 1


def _with_coverage(typed: Typed) -> Typed:
    world = typed.at("world")
    in_arena = isinstance(world.value, dict | None) and str(world.get("kind") or "arena").lower() == "arena"
    if not in_arena or not _needs_coverage(typed.only("robot", "robots", "events", "expect", "controller")):
        return typed
    measured = Typed({"coverage": Typed(True, world.place)} | world.mapping, world.place)
    return Typed(typed.mapping | {"world": measured}, typed.place)


def _needs_coverage(typed: Typed) -> bool:
    if isinstance(typed.value, list):
        return any(map(_needs_coverage, typed.value))
    return any(
        str(key).endswith("new_ground")
        or (key, item.value) == ("metric", "coverage")
        or _needs_coverage(item)
        for key, item in typed.mapping.items()
    )
