"""From format 2, of release 0.2, to format 3: rule lists, in files and in checkpoints.

Release 0.1 did not pool bids, so its rules can drive badly when all their bids are added up. Release 0.2 ran
them with `@option support`. They now name the textbook's economy, whose auction draws eight rules by bid.
"""

import dataclasses
from typing import Any

import numpy as np

from animat.files.migrations.saved_run import SavedRun

RETIRED: dict[str, str] = {}


def settings(run: SavedRun) -> None:
    run.rename({r"brigade\.usual_surprise$": "brigade.usual_td_error", r"trail\.course$": "trail.digest"})
    for _, own in run.controllers("xcs"):
        run.state[f"{own}memo"] = {"comments": run.state.get(f"{own}memo", [])}


def state(run: SavedRun, simulation: Any) -> None:
    values = run.state
    for robot, own in run.controllers("holland"):
        if not values.pop(f"{own}unpooled.support", 0):
            continue
        memo, layout = values[f"{own}memo"], simulation.agents[robot].bus.layout
        memo["textbook"] = values[f"{own}frozen"]
        care, value = (_bits(values[f"{own}population.patterns.{part}"]) for part in ("care", "value"))
        rows = ["".join(row[: layout.length]) for row in np.where(care, value.astype(str), "#")]
        for slot in np.flatnonzero(values[f"{own}population.id"]):
            conditions = rows[slot * (memo["conditions"] + 1) :][: memo["conditions"]]
            values[f"{own}population.strength"][slot] *= _factor(conditions, layout)


def _bits(words: Any) -> Any:
    return np.unpackbits(words.astype("<i8").view(np.uint8), axis=1, bitorder="little")


def rule_file(file: Any) -> Any:
    options, rules = dict(file.options), list(file.rules)
    if options.get("support") not in ("sum", "best", "drawn"):
        return file
    if options.pop("support") != "sum":
        options["economy"] = "textbook"
        for place, rule in enumerate(file.notation.expand(rules, file.layout) if file.layout else ()):
            factor = _factor(rule.text.partition(" /")[0].replace("~", "").split(", "), file.layout)
            figures = dict(rule.figures) | {"strength": rule.number("strength", 10) * factor}
            rules[place] = dataclasses.replace(rules[place], figures=figures)
    return dataclasses.replace(file, options=options, rules=tuple(rules))


def _factor(conditions: list[str], layout: Any) -> float:
    """What a rule's strength is multiplied by, so that it bids as before with the textbook's specificity."""
    payloads, whole = "", "".join(conditions)
    for pattern in conditions:
        port = layout.port_of(pattern)
        payloads += pattern[layout.tag_width :][: port.width if port else None]
    pooled = (1 + len(payloads) - payloads.count("#")) / (1 + len(payloads))
    return pooled * len(whole) / max(len(whole) - whole.count("#"), 1)
