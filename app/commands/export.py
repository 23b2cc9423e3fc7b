"""`animat export`."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from animat.app.commands import options
from animat.app.commands.rules import RuleSource, open_rules

if TYPE_CHECKING:
    from animat.app.export.source import Sources
    from animat.scenarios.spec.schema import Scenario


class Target(StrEnum):
    python = "python"
    c = "c"
    arduino = "arduino"


def export(
    file: RuleSource,
    to: Annotated[Target, Option(case_sensitive=False, help="What to write.")],
    out: Annotated[Path, Option(help="The source file, or the folder of the Arduino library.")],
    name: Annotated[
        str | None, Option(help="A prefix for every symbol in C, so that a program can hold several.")
    ] = None,
    scenario: Annotated[
        str | None,
        Option(help="Run the rules as this scenario's robot would. A file with no header needs it."),
    ] = None,
    robot: Annotated[str | None, Option(help="That scenario's robot. Left out: the first.")] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
) -> None:
    """Write rules as a controller that needs nothing else: plain Python, C99, or an Arduino library."""
    from animat.app.export.source import Sources
    from animat.files.errors import InputError
    from animat.files.writing import write_text
    from animat.scenarios.outputs import check_outputs
    from animat.scenarios.runs.bench import Bench
    from animat.scenarios.spec.loading import load

    if (robot or assignments) and not scenario:
        raise InputError("--robot and --set apply only with --scenario")
    if name is not None and to == Target.python:
        raise InputError(
            "applies only to C and Arduino; in Python the file's name keeps controllers apart", "--name"
        )
    with options.plugged_in(plugins):
        loaded, places = load(scenario, options.overrides_from(assignments)) if scenario else None, None
        rules = open_rules(file)
        source = Path(rules.source)
        if loaded:
            bench = Bench(loaded, robot, rules)
            controller = bench.controller(bench.rules)
            rules = dataclasses.replace(controller.rules() or bench.rules, source=source, strict=False)
            places = getattr(controller, "places", None)
        sources = Sources(rules, name, places)
        if to == Target.arduino:
            _write_library(sources, out, source, loaded)
        else:
            check_outputs([out], source, loaded)
            write_text(out, sources.single("python" if to == Target.python else "c"))
    print(f"Wrote {len(rules.rules):,} rule{'s' * (len(rules.rules) != 1)} to {out}")


def _write_library(sources: "Sources", folder: Path, *inputs: "Scenario | Path | None") -> None:
    """People put their own pins in the example sketch, so one that is already there is left alone."""
    from animat.files.errors import notice
    from animat.files.writing import make_folder, write_text
    from animat.scenarios.outputs import check_outputs

    files = {folder / path: text for path, text in sources.arduino().items()}
    for path in files:
        make_folder(path.parent)
    check_outputs(files, *inputs)
    for path, text in files.items():
        if path.suffix != ".ino" or not path.exists():
            write_text(path, text)
        elif path.read_bytes() != text.encode():
            notice("is kept as it was; delete it and export again for a new example", path)
