"""`animat watch`."""

import math
from functools import partial
from typing import Annotated

import typer

from animat.app.commands import options
from animat.app.commands.run import conclude, pictured, run_headless
from animat.files.errors import InputError

Speed = Annotated[str | None, typer.Option(metavar="N|full", help="Steps a second to begin with.")]
Exit = Annotated[bool, typer.Option("--exit", help="Close at the end, as --record and --json do.")]


def watch(
    scenario: options.Source = "avoid",
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    seed: options.Seed = None,
    steps: options.Steps = None,
    rules: options.Rules = None,
    freeze: options.Freeze = False,
    save_rules: options.SaveRules = None,
    checkpoint: options.CheckpointFile = None,
    resume: options.Resume = None,
    trace: options.TraceFile = None,
    report: options.Report = None,
    record: options.Record = None,
    as_json: options.AsJson = False,
    speed: Speed = None,
    leave: Exit = False,
) -> None:
    """Watch a scenario in a window, where ? lists the keys. With no display, record it as a GIF."""
    from animat.app.viewer.display import display
    from animat.app.viewer.saving import new_path
    from animat.app.viewer.watching import watch_in_window
    from animat.scenarios.outputs import Outputs

    pace = None if speed is None else _pace(speed)
    with options.plugged_in(plugins, quiet=as_json):
        overrides = options.overrides_from(assignments, seed, steps, rules, freeze)
        simulation = options.start(scenario, overrides, resume)
        with display(simulation.scenario.name) as visible:
            if not visible:
                record = record or new_path(simulation.scenario.name, ".gif")
                typer.echo(f"There is no display, so this will run headless and write {record}.", err=True)
            outputs = Outputs(save_rules, checkpoint, trace, others=tuple(filter(None, (report, record))))
            if visible:
                recorded = partial(pictured, outputs=outputs, record=record, report=report)
                leave = leave or as_json or record is not None
                simulation, completed = watch_in_window(simulation, outputs, recorded, pace, leave)
            else:
                completed = run_headless(simulation, outputs, record, report)
    conclude(simulation, outputs, completed, as_json)


def _pace(speed: str) -> float:
    try:
        pace = math.inf if speed.strip().lower() == "full" else float(speed)
    except ValueError:
        pace = math.nan
    if not pace >= 1:
        raise InputError(
            f"should be a number of steps a second, from 1 up, or 'full', not '{speed}'", "--speed"
        )
    return pace
