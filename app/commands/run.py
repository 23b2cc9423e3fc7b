"""`animat run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.scenarios.result import Result
    from animat.scenarios.simulation import Simulation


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
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a report.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a scenario headless, and print a summary."""
    from animat.app.terminal import progress_bar
    from animat.scenarios.outputs import Outputs
    from animat.scenarios.running import finish
    from animat.scenarios.sweeps.portrait import Portraitist

    with options.plugged_in(plugins, quiet=as_json):
        simulation = options.start(
            scenario, options.overrides_from(assignments, seed, steps, rules, freeze), resume
        )
        outputs = Outputs(save_rules, checkpoint, trace, others=(report,) if report else ())
        portraitist = Portraitist(simulation) if report else None
        with progress_bar() as show:
            completed = finish(simulation, outputs, lambda: show(*progress_of(simulation)))
        if report and portraitist:
            from animat.app.report import write_run_report

            write_run_report(portraitist, report)
    if as_json:
        print(simulation.result().model_dump_json())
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
    from animat.scenarios.result import figure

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
    out.print(f"Digest {result.digest}")
