"""`animat watch`."""

import math
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from animat.app.commands import options
from animat.app.commands.run import conclude, pictured, run_headless
from animat.files.errors import InputError

if TYPE_CHECKING:
    from animat.app.viewer.blackboard.board import Board
    from animat.scenarios.runs.simulation import Simulation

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
    """Watch a scenario in a window, or a rule file on the blackboard. With no display, record a GIF."""
    from animat.app.viewer.display import display, set_title
    from animat.app.viewer.waiting import while_waiting

    pace = None if speed is None else _pace(speed)
    if scenario.lower().endswith(".rules"):
        files = (rules, save_rules, checkpoint, resume, trace, report, record)
        others = (assignments, plugins, steps, freeze, as_json, speed, leave, first_step, versus)
        if any((*files, *others)):
            raise InputError("the blackboard has no run, so it takes only --seed and --full-screen", scenario)
        return _blackboard(Path(scenario), seed or 0, full_screen)

    def start() -> "Simulation":
        """All that is slow to import comes after the window has opened."""
        from animat.scenarios.spec.tour import lessons

        stack.enter_context(options.plugged_in(plugins, quiet=as_json))
        overrides = options.overrides_from(assignments, seed, steps, rules, freeze)
        source = scenario if Path(scenario).is_file() else lessons().get(scenario.lower(), scenario)
        return options.start(str(source), overrides, resume)

    with display(scenario, full_screen) as visible, ExitStack() as stack:
        if (simulation := while_waiting(start) if visible else start()) is None:
            return
        from animat.app.viewer.session.saving import new_path
        from animat.app.viewer.watching import Viewing, watch_in_window
        from animat.scenarios.outputs import Outputs
        from animat.scenarios.spec.loading import parse_assignments

        leave = leave or as_json or record is not None
        viewing = Viewing(pace, leave, first_step, parse_assignments(versus or (), "--versus"))
        if first_step is not None and not simulation.steps <= first_step <= simulation.scenario.steps:
            span = f"{simulation.steps:,} to {simulation.scenario.steps:,}"
            raise InputError(f"should be one of the run's steps, {span}, not {first_step:,}", "--from")
        if not visible:
            record = record or new_path(simulation.scenario.name, ".gif")
            typer.echo(f"There is no display, so this will run headless and write {record}.", err=True)
        outputs = Outputs(
            save_rules, checkpoint, trace, tuple(filter(None, (report, record))), resume, trace_messages
        )
        if visible:
            set_title(simulation.scenario.name)
            recorded = partial(pictured, outputs=outputs, record=record, report=report)
            simulation, completed = watch_in_window(simulation, outputs, recorded, viewing)
        else:
            completed = run_headless(simulation, outputs, record, report)
    conclude(simulation, outputs, completed, as_json)


def _blackboard(path: Path, seed: int, full_screen: bool) -> None:
    from animat.app.viewer.display import display
    from animat.app.viewer.waiting import while_waiting

    def start() -> "Board":
        from animat.app.commands.rules import open_rules
        from animat.app.viewer.blackboard.board import Board
        from animat.scenarios.spec.sources import LIBRARY

        program = not path.exists() and (LIBRARY / "programs" / path).exists()
        return Board(open_rules(Path(path.stem) if program else path), path.stem, seed)

    with display(path.name, full_screen) as visible:
        if not visible:
            raise InputError(
                "there is no display for the blackboard; `animat step` prints the same cycles", path
            )
        if board := while_waiting(start):
            from animat.app.viewer.blackboard.window import BlackboardWindow
            from animat.scenarios.interrupts import deferred_interrupt

            with deferred_interrupt() as interrupt:
                BlackboardWindow(board).run(interrupt)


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
