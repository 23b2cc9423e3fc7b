"""`animat train`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.scenarios.training.account import Training


def train(
    scenario: options.Source,
    out: Annotated[Path, Option(metavar="FILE", help="Where to save the rules.")],
    seed: options.Seed = None,
    seconds: Annotated[float | None, Option(metavar="N", help="Stop by then, with the best so far.")] = None,
    courses: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="Train on these too: a folder that `hunt` wrote, a file or a pattern."),
    ] = None,
    rules: Annotated[
        Path | None, Option(metavar="FILE", help="Rules to improve on. They compete too.")
    ] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    jobs: options.Jobs = None,
    dask: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Train rules that are fit to use, and test them in unseen worlds. Exits with 1 if they are poor."""
    from animat.app.terminal import progress_bar
    from animat.scenarios.spec.loading import load
    from animat.scenarios.training import trainer

    with options.plugged_in(plugins, quiet=as_json), progress_bar(lines=True) as show:
        loaded = load(scenario, options.overrides_from(assignments, seed, rules=rules))
        trained = trainer.train(
            loaded, out=out, seconds=seconds, courses=courses or (), jobs=jobs, dask=dask, progress=show
        )
    if as_json:
        print(json.dumps(trained.model_dump()))
    else:
        _print(trained, out)
    raise typer.Exit(130 if trained.interrupted else 0 if trained.fit else 1)


def _print(trained: "Training", out: Path) -> None:
    from animat.app.terminal import console, table
    from animat.scenarios.outputs import rule_files_for
    from animat.scenarios.replay import evaluate_command
    from animat.scenarios.runs.result import figure

    own, control = trained.evaluation, trained.control
    scenario, (low, high), worlds = own.scenario, own.interval, own.examiner.held_out
    print(
        f"{scenario.name}, seed {scenario.seed}: {trained.runs} runs and {trained.steps:,} steps. "
        f"It stopped because {trained.ending}."
    )
    length = f" of up to {worlds.steps:,} steps" if worlds.steps else ""
    print(
        f"Frozen, in {len(own.episodes):,} episodes{length} that played no part in the choice: "
        f"success {own.success_rate:.1%}, 95% interval {low:.1%} to {high:.1%}."
    )
    rows = [("success", f"{own.success_rate:.1%}", f"{control.success_rate:.1%}")]
    rows += [(name, figure(value), figure(control.metrics[name])) for name, value in own.metrics.items()]
    console().print("", table(["mean episode", "these rules", trained.control_kind], rows), "")
    if own.failures:
        print(f"Failures: {'; '.join(f'{len(some)} {cause}' for cause, some in own.causes.items())}.")
    if further := trained.further:
        passed = sum(episode.success for episode in further)
        print(f"On the further courses, which it trained on, {passed} of {len(further)} episodes succeeded.")
    for line in (*own.caveats, *["The rules are poor."] * (not trained.fit), *trained.reasons):
        print(line)
    files = rule_files_for(scenario, out)
    print(f"Wrote {', '.join(files.values())}")
    if own.failures:
        print(f"To see the failures: {evaluate_command(scenario, worlds, files)}")
