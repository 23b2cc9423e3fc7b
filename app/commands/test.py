"""`animat test`."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from animat.app.commands import options
from animat.files.errors import InputError

if TYPE_CHECKING:
    from animat.scenarios.spec.schema import Scenario
    from animat.scenarios.testing.suite import Report


def test(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files, folders or library names. None: the whole library."),
    ] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    artifacts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page here for each failed expectation.")
    ] = None,
    slow: Annotated[bool, typer.Option("--slow", help="Include scenarios marked slow.")] = False,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Check scenarios' expectations on their seeds."""
    from animat.app.terminal import progress_bar
    from animat.files.writing import make_folder
    from animat.scenarios.outputs import check_outputs
    from animat.scenarios.testing.discovery import discover
    from animat.scenarios.testing.junit import check_replaceable, write_junit
    from animat.scenarios.testing.suite import Trial

    with options.plugged_in(plugins, quiet=as_json):
        overrides, found = options.overrides_from(assignments), discover(paths or ())
        errors, trials = found.errors, dict[str, Trial]()
        for error in errors.values():
            typer.echo(error, err=True)
        for source in found.scenarios:
            with _noting(errors, source):
                trials[source] = Trial(source, overrides)
        inputs: list[Scenario | Path] = [
            variant for trial in trials.values() for variant in trial.variants.values()
        ]
        inputs += map(Path, [*found.scenarios, *found.passed_over])
        if artifacts:
            make_folder(artifacts)
        check_outputs([junit], *inputs)
        if junit and errors:
            check_replaceable(junit)
        skipped = [
            s for s, trial in trials.items() if trial.scenario.slow and not (slow or found.scenarios[s])
        ]
        reports: dict[str, Report] = {}
        try:
            for source in (source for source in trials if source not in skipped):
                with _noting(errors, source):
                    with progress_bar() as show:
                        reports[source] = trials[source].run(jobs, partial(show, source))
                    if artifacts and not reports[source].passed:
                        from animat.app.report.failure import with_pages

                        reports[source] = with_pages(trials[source], reports[source], artifacts, *inputs)
                    _print(reports[source])
        finally:
            if junit:
                unfinished = (s for s in trials if s not in reports and s not in skipped)
                write_junit(
                    junit, [*reports.values()], dict.fromkeys(unfinished, "interrupted") | errors, skipped
                )
        passed = sum(report.passed for report in reports.values())
        if found.passed_over:
            print(f"Passed over, as they have no expectations: {', '.join(found.passed_over)}")
        if skipped:
            print(f"Skipped as slow (add --slow): {', '.join(skipped)}")
        print(f"{passed} passed, {len(reports) - passed + len(errors)} failed, {len(skipped)} skipped")
    if as_json:
        tested = [dataclasses.asdict(report) | {"passed": report.passed} for report in reports.values()]
        others = {"errors": errors, "skipped": skipped, "passed_over": found.passed_over}
        print(json.dumps({"scenarios": tested} | others))
    if not reports and not errors:
        raise InputError("nothing was tested")
    raise typer.Exit(2 if errors else int(passed < len(reports)))


@contextmanager
def _noting(errors: dict[str, str], source: str) -> Iterator[None]:
    """One scenario's mistake does not keep the others from being tested."""
    try:
        yield
    except InputError as error:
        errors[source] = str(error)
        typer.echo(error, err=True)


def _print(report: "Report") -> None:
    from animat.app.terminal import console, table

    rows = [("ok" if v.passed else "FAIL", v.subject, v.expected, v.measured) for v in report.verdicts]
    heading = f"{report.source} ({report.seconds:.1f} s)"
    console().print(table(["", heading, "expected", "measured"], rows, text_columns=4), "")
    for verdict in report.verdicts:
        if not verdict.passed:
            print(report.explain(verdict), end="\n\n")
