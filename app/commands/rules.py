"""`animat rules` and `animat layout`."""

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.cfs.layout import Layout
    from animat.cfs.rulefile import RuleFile

RuleSource = Annotated[
    Path, Argument(metavar="FILE", help="Holland or XCS rules, or a library program's name.")
]


def open_rules(source: Path, strict: bool = True) -> "RuleFile":
    """A file if there is one of that name, or else a program from the library."""
    from animat.cfs.rulefile import read_rules
    from animat.files.reading import is_file
    from animat.scenarios.spec.sources import LIBRARY

    programs = {path.stem: path for path in (LIBRARY / "programs").glob("*.rules")}
    return read_rules(source if is_file(source) else programs.get(str(source).lower(), source), strict=strict)


def rules(
    file: RuleSource,
    top: Annotated[int | None, Option(min=1, help="Show only this many.")] = None,
    scenario: Annotated[
        str | None,
        Option(help="Run the rules frozen on this scenario's robot, and count how often each fires."),
    ] = None,
    steps: Annotated[int, Option(min=0, help="The length of that run. With 0, only take its names.")] = 5000,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a rule file as a table and as sentences. The rules that decide most come first."""
    from animat.app.rule_table import rule_table
    from animat.app.terminal import columns
    from animat.files.errors import notice

    listed, counts = open_rules(file, strict=False), None
    if scenario:
        with options.plugged_in(plugins, quiet=as_json):
            listed, counts = _run_frozen(listed, scenario, assignments, steps)
    listed, _ = listed.for_display()
    table = rule_table(listed, top, counts)
    for flaw in listed.flaws().values():
        notice(str(flaw))
    if as_json:
        entries = [
            {"id": row.id}
            | {name.lower(): row.value(column) for column, name in enumerate(table.columns)}
            | {"sentence": row.sentence, "comment": row.comment}
            for row in table.rows
        ]
        print(json.dumps({"controller": listed.kind, "rules": entries}))
        return
    if all(rule.in_words for rule in listed.rules):  # with no robot to read them, they stay as written
        print(*listed.rules[:top], sep="\n")
        return
    print(columns([("", *table.columns), *((str(row.id), *row.cells) for row in table.rows)], 2), end="\n\n")
    # Each keeps its weight, since a numbered list with no figures would mean that the first match decides.
    print(columns([(str(row.id), str(row.in_words)) for row in table.rows], 2))


def _run_frozen(
    file: "RuleFile", source: str, assignments: list[str] | None, steps: int
) -> tuple["RuleFile", dict[str, dict[int, int]] | None]:
    """The rules as the first robot reads them and, by position, how often each decided and fired."""
    from animat.cfs.language.notation import BUILT_IN
    from animat.files.errors import notice
    from animat.scenarios.runs.simulation import Simulation
    from animat.scenarios.spec.loading import load, revise

    scenario = load(source, options.overrides_from(assignments))
    key = ".".join(map(str, scenario.key_of(next(iter(scenario.members)), "controller")))
    own = next(iter(scenario.members.values())).controller.kind
    kind = own if file.suits_any_learner and own in BUILT_IN else file.kind
    keys = {f"{key}.kind": kind, f"{key}.rules": None, f"{key}.freeze": True}
    simulation = Simulation(revise(scenario, {**keys, "events": [], "expect": []}))
    controller, layout = simulation.agents[0].controller, simulation.agents[0].bus.layout
    fitted = file.for_robot(kind, layout)
    for change in file.layout.changed_meanings(layout) if file.layout else ():
        notice(f"the rules were made for {change}", file.source)
    if not steps:
        return fitted, None
    controller.load(fitted)
    before = controller.figures()
    simulation.step(steps)
    after = controller.figures()
    slots = [slot for slot in after["id"].argsort() if after["id"][slot] >= 0]
    return fitted, {
        name: dict(enumerate((after[name] - before[name])[slots].tolist(), 1))
        for name in ("decided", "fired")
        if name in after
    }


def layout(
    scenario: options.Source,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the tags and named bits that rules for a scenario's robots use."""
    from animat.app.terminal import columns

    with options.plugged_in(plugins, quiet=as_json):
        layouts = _layouts(scenario, assignments)
    if as_json:
        print(json.dumps({"robots": [{"name": name} | _as_data(found) for name, found in layouts.items()]}))
        return
    for name, found in layouts.items():
        print(f"{name}: messages of {found.length} bits: a tag of {found.tag_width}, a payload, then zeros\n")
        print(
            columns([("tag", "port", "pattern", "name", "values"), *_lines(found.unambiguous)], 5), end="\n\n"
        )
    print("An XCS condition is the input payloads joined in this order, without tags, and then the reals.")


def _layouts(scenario: str, assignments: list[str] | None) -> dict[str, "Layout"]:
    from animat.scenarios.runs.assembly import assemble
    from animat.scenarios.spec.loading import load

    loop = assemble(load(scenario, options.overrides_from(assignments)))
    return {agent.name: agent.bus.layout for agent in loop.agents}


def _as_data(layout: "Layout") -> dict[str, object]:
    ports = [
        {"tag": layout.tag(number)} | dataclasses.asdict(port) for number, port in enumerate(layout.ports)
    ]
    return {"length": layout.length, "tag_width": layout.tag_width, "ports": ports}


def _lines(layout: "Layout") -> Iterator[tuple[str, ...]]:
    """One for each field, with its place in a message marked by `x`, and one for each real."""
    for number, port in enumerate(layout.ports):
        tag, start, lines = layout.tag(number), 0, []
        for field in port.fields:
            payload = ("." * start + "x" * field.width).ljust(layout.length - layout.tag_width, ".")
            values = ", ".join(f"{bits} {words}" for bits, words in field.values if bits != words)
            lines.append((f"{tag} {payload}", field.name, values))
            start += field.width
        lines += [("a real", real.name, f"{real.low:g} to {real.high:g} {real.unit}") for real in port.reals]
        title = port.name if port.role == "internal" else f"{port.name} ({port.role})"
        for place, line in enumerate(lines):
            yield (tag, title, *line) if place == 0 else ("", "", *line)
