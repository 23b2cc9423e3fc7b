"""`animat sweep`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.scenarios.sweeps.findings import Findings
    from animat.scenarios.sweeps.sweeping import Sweep

MAX_LISTED = 10  # failures


def sweep(
    scenario: options.Source,
    seeds: Annotated[
        str | None, Option(metavar="0..29", help="Seeds and ranges of them. Left out: the scenario's.")
    ] = None,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="Try each of these YAML values. Repeat for a grid.")
    ] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    evaluate: Annotated[
        int, Option(metavar="N", help="Also score each run's frozen rules in N unseen rooms.")
    ] = 0,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep runs, CSV and report.html here, and resume from here.")
    ] = None,
    jobs: options.Jobs = None,
    dask: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a grid of settings on many seeds, and compare them."""
    import json

    from animat.scenarios.spec.loading import load
    from animat.scenarios.sweeps.grid import parse_vary
    from animat.scenarios.sweeps.sweeping import Sweep

    with options.plugged_in(plugins, quiet=as_json):
        loaded, varied = load(scenario, options.overrides_from(assignments)), parse_vary(vary or ())
        planned = Sweep(loaded, seeds, varied, evaluate=evaluate, out=out, jobs=jobs, dask=dask)
        completed = _carry_out(planned)
    if as_json:
        for run in planned:
            print(json.dumps(run.model_dump()))
    elif completed:
        _print_findings(planned)
    failed = _print_failures(planned)
    if not completed:
        kept = (
            f" They are in {out}, and the same command does the rest." if out else " --out would keep them."
        )
        typer.echo(f"Interrupted after {len(planned):,} runs.{kept}", err=True)
    raise typer.Exit(2 * failed if completed else 130)


def _carry_out(planned: "Sweep") -> bool:
    from animat.app.terminal import progress_bar

    with planned.opened():
        try:
            with progress_bar() as show:
                planned.run(partial(show, planned.scenario.name))
        except KeyboardInterrupt:
            return False
        if planned.out:
            from animat.app.report import write_report

            write_report(planned)
    return True


def _print_findings(planned: "Sweep") -> None:
    from animat.app.estimates import UNITS, caveat, span_title
    from animat.app.terminal import console, table
    from animat.scenarios.sweeps.findings import SPANS

    out, findings = console(), planned.findings
    counts = [len(series.seeds) for series in findings.series if series.robot == 0]
    runs, few = sum(counts), caveat(max(counts, default=0))
    out.print(f"{planned.scenario.name}: {runs:,} run{'s' * (runs != 1)}. {UNITS}{few}")
    headings = ["metric", "variant", "median", "95% interval"]
    headings += ["less the first", "95% interval"] * bool(findings.differences)
    for span in filter(findings.metrics, SPANS):
        rows = [row[: len(headings)] for row in _rows(findings, span)]
        out.print("", span_title(span, planned.rooms), table(headings, rows, text_columns=2), sep="\n")
    if planned.out:
        out.print(f"\nWrote {planned.out / 'report.html'}, and CSV beside it")


def _rows(findings: "Findings", span: str) -> Iterator[list[str]]:
    """Grouped by metric, which keeps the table narrow."""
    from animat.app.estimates import interval, median

    gaps = findings.against_first()
    for metric in findings.metrics(span):
        heading = metric
        for series in findings.series:
            if found := series.estimates.get((span, metric)):
                gap = gaps.get(series, {}).get((span, metric))
                paired = [median(gap, signed=True), interval(gap, signed=True)] if gap else ["", ""]
                yield [heading, series.label, median(found), interval(found), *paired]
                heading = ""


def _print_failures(planned: "Sweep") -> bool:
    asked = set(planned.seeds)
    failures = [record for record in planned.findings.failures if record.seed in asked]
    for record in failures[:MAX_LISTED]:
        variant = planned.variants[record.variant]
        typer.echo(f"{variant.label}, seed {record.seed} failed: {record.error}", err=True)
        typer.echo(f"  replay: {variant.replay(record.seed)}", err=True)
    if failures:
        typer.echo(f"{len(failures):,} of {len(planned):,} runs failed.", err=True)
    return bool(failures)
