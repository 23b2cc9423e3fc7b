"""`animat run`."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.app.recording import Recorder
    from animat.scenarios.outputs import Outputs
    from animat.scenarios.runs.result import Result
    from animat.scenarios.runs.simulation import Simulation


def run(
    scenario: options.Source,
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
) -> None:
    """Run a scenario headless, and print a summary."""
    from animat.scenarios.outputs import Outputs

    with options.plugged_in(plugins, quiet=as_json):
        simulation = options.start(
            scenario, options.overrides_from(assignments, seed, steps, rules, freeze), resume
        )
        outputs = Outputs(
            save_rules, checkpoint, trace, tuple(filter(None, (report, record))), resume, trace_messages
        )
        with closing(simulation.world):
            completed = run_headless(simulation, outputs, record, report)
    conclude(simulation, outputs, completed, as_json)


def run_headless(
    simulation: "Simulation", outputs: "Outputs", record: Path | None, report: Path | None
) -> bool:
    """Says whether the end was reached."""
    from animat.app.terminal import progress_bar
    from animat.scenarios.headless import finish

    with pictured(simulation, outputs, record, report) as recorder, progress_bar() as show:

        def progress() -> None:
            recorder.keep_up()
            show(*progress_of(simulation))

        return finish(simulation, outputs, progress, recorder.steps_to_frame)


@contextmanager
def pictured(
    simulation: "Simulation", outputs: "Outputs", record: Path | None, report: Path | None
) -> Iterator["Recorder"]:
    """Write the recording and the report, if they were asked for, when the block ends or fails."""
    from animat.app.recording import recording
    from animat.scenarios.outputs import Failures

    outputs.check(simulation)
    if report:
        from animat.scenarios.sweeps.portrait import Portraitist

        portraitist = Portraitist(simulation)
    failures = Failures()
    with ExitStack() as stack:
        recorder = stack.enter_context(recording(simulation, record))
        with failures.held():
            yield recorder
        with failures.held():
            stack.close()
    if report:
        from animat.app.report import write_run_report

        with failures.held():
            write_run_report(portraitist, report)
    failures.report()


def conclude(simulation: "Simulation", outputs: "Outputs", completed: bool, as_json: bool) -> None:
    if as_json:
        print(json.dumps(json.loads(simulation.result().model_dump_json())))  # ASCII, for any console
    else:
        print_summary(simulation.result())
        for path in outputs.paths(simulation):
            print(f"Wrote {path}")
    if not completed:
        typer.echo(f"Interrupted at step {simulation.steps:,}.", err=True)
        raise typer.Exit(130)


def progress_of(simulation: "Simulation") -> tuple[str, int, int]:
    if (training := simulation.training) and not training.finished:
        return "generation", training.generation, training.generations
    return simulation.scenario.name, simulation.steps, simulation.scenario.steps


def print_summary(result: "Result") -> None:
    from animat.app.terminal import console, table
    from animat.scenarios.runs.result import figure

    out = console()
    trained = f", after {result.training_steps:,} steps of training" if result.training_steps else ""
    out.print(
        f"{result.scenario}, seed {result.seed}: {result.steps:,} steps in {result.seconds:.2f} s{trained}"
    )
    for agent in result.agents:
        spans = {"first 1,000": agent.windows[0], "last 1,000": agent.windows[-1]} if agent.windows else {}
        spans["whole run"] = agent.totals
        names = dict.fromkeys(name for figures in spans.values() for name in figures)
        rows = [
            [name, *(figure(span[name]) if name in span else "" for span in spans.values())] for name in names
        ]
        out.print("", table([f"{agent.name} ({agent.controller})", *spans], rows), "")
    for firing in result.events[:10]:
        out.print(f"Step {firing.step:,}: {firing.do}")
    if len(result.events) > 10:
        out.print(f"... and {len(result.events) - 10:,} more events")
    if best := result.best:
        out.print(
            f"The best rules are those of step {best.step:,}: on the worlds set aside, "
            f"success {best.success_rate:.1%} and mean reward {figure(best.reward)}"
        )
    out.print(f"Digest {result.digest}")
