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
From = Annotated[
    int | None, typer.Option("--from", metavar="STEP", min=0, help="Run to this step, then pause.")
]
Versus = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=VALUE", help="Run a copy beside it, with this key set as by --set. Repeatable."
    ),
]
FullScreen = Annotated[bool, typer.Option("--full-screen", help="Fill the screen. F11 switches.")]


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
    trace_messages: options.TraceMessages = False,
    report: options.Report = None,
    record: options.Record = None,
    as_json: options.AsJson = False,
    speed: Speed = None,
    leave: Exit = False,
    first_step: From = None,
    versus: Versus = None,
    full_screen: FullScreen = False,
) -> None:
    """Watch a scenario in a window, where ? lists the keys. With no display, record it as a GIF."""
    from animat.app.viewer.display import display
    from animat.app.viewer.session.saving import new_path
    from animat.app.viewer.watching import Viewing, watch_in_window
    from animat.scenarios.outputs import Outputs
    from animat.scenarios.spec.loading import parse_assignments

    pace = None if speed is None else _pace(speed)
    leave = leave or as_json or record is not None
    viewing = Viewing(pace, leave, first_step, parse_assignments(versus or (), "--versus"))
    with options.plugged_in(plugins, quiet=as_json):
        overrides = options.overrides_from(assignments, seed, steps, rules, freeze)
        simulation = options.start(scenario, overrides, resume)
        if first_step is not None and not simulation.steps <= first_step <= simulation.scenario.steps:
            span = f"{simulation.steps:,} to {simulation.scenario.steps:,}"
            raise InputError(f"should be one of the run's steps, {span}, not {first_step:,}", "--from")
        with display(simulation.scenario.name, full_screen) as visible:
            if not visible:
                record = record or new_path(simulation.scenario.name, ".gif")
                typer.echo(f"There is no display, so this will run headless and write {record}.", err=True)
            outputs = Outputs(
                save_rules, checkpoint, trace, tuple(filter(None, (report, record))), resume, trace_messages
            )
            if visible:
                recorded = partial(pictured, outputs=outputs, record=record, report=report)
                simulation, completed = watch_in_window(simulation, outputs, recorded, viewing)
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
