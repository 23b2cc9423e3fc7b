"""`animat export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from animat.app.commands import options
from animat.app.commands.rules import RuleSource, open_rules


class Language(StrEnum):
    python = "python"
    c = "c"


def export(
    file: RuleSource,
    to: Annotated[Language, Option(case_sensitive=False, help="The language to write.")],
    out: Annotated[Path, Option(help="The source file to write.")],
    scenario: Annotated[
        str | None,
        Option(help="Take what the bits mean from this scenario's robot, for a file that does not say."),
    ] = None,
    robot: Annotated[str | None, Option(help="That scenario's robot. Left out: the first.")] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
) -> None:
    """Write rules as a controller that needs nothing else, in plain Python or C99."""
    from animat.app.export import source
    from animat.files.errors import InputError, nearest
    from animat.files.writing import write_text
    from animat.scenarios.outputs import check_outputs
    from animat.scenarios.runs.assembly import assemble
    from animat.scenarios.spec.loading import load

    if (robot or assignments) and not scenario:
        raise InputError("--robot and --set apply only with --scenario")
    with options.plugged_in(plugins):
        rules = open_rules(file)
        loaded = load(scenario, options.overrides_from(assignments)) if scenario else None
        check_outputs([out], Path(rules.source), loaded)
        if loaded:
            layouts = {agent.name: agent.bus.layout for agent in assemble(loaded).agents}
            if (name := robot or next(iter(layouts))) not in layouts:
                raise InputError(f"unknown robot '{name}'; {nearest(name, layouts)}", "--robot")
            rules = rules.for_robot(rules.kind, layouts[name])
    write_text(out, source.export(rules, to.value))
    print(f"Wrote {len(rules.rules):,} rule{'s' * (len(rules.rules) != 1)} to {out}")
