"""Every migration, in order.

A migration is a module with three names:

- `RETIRED`: the dotted keys that scenarios may no longer have, each with what to do instead.
- `settings(run)`, which changes a `SavedRun` as it is read. The scenario is then built from its header.
- `state(run, simulation)`, which changes it once the simulation is built, and before it is put in.

One that changes rule files also has `rule_file(file)`, from a `RuleFile` to another.
"""

from typing import Any

from animat.files.migrations import format_1, format_2_arena, format_2_rules
from animat.files.migrations.saved_run import SavedRun

# Each has the format that it starts from.
_STEPS: list[tuple[int, Any]] = [(1, format_1), (2, format_2_rules), (2, format_2_arena)]

RETIRED: dict[str, str] = {key: advice for _, step in _STEPS for key, advice in step.RETIRED.items()}


def migrate_settings(run: SavedRun) -> None:
    for start, step in _STEPS:
        if run.header["format"] <= start:
            step.settings(run)


def migrate_state(run: SavedRun, simulation: Any) -> None:
    for start, step in _STEPS:
        if run.header["format"] <= start:
            step.state(run, simulation)


def migrate_rules(file: Any) -> Any:
    """A file that names no format was written by hand, for release 0.2 or later."""
    for start, step in _STEPS:
        if (file.format or 2) <= start and hasattr(step, "rule_file"):
            file = step.rule_file(file)
    return file
