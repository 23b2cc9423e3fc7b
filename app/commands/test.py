"""`animat test`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from animat.app.commands import options
from animat.files.errors import InputError

if TYPE_CHECKING:
    from animat.scenarios.testing.suite import Report


def test(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files, folders or library names. None: the whole library."),
    ] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    slow: Annotated[bool, typer.Option("--slow", help="Include scenarios marked slow.")] = False,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Check scenarios' expectations on their seeds."""
    import dataclasses
    import json

    from animat.app.terminal import progress_bar
    from animat.files.writing import check_writable
    from animat.scenarios.testing.junit import write_junit
    from animat.scenarios.testing.suite import Trial, collect

    if junit:
        check_writable(junit)
    reports: list[Report] = []
    errors: dict[str, str] = {}
    skipped: list[str] = []
    with options.plugged_in(plugins, quiet=as_json):
        overrides = options.overrides_from(assignments)
        for source, named in collect(paths or ()).items():
            try:
                trial = Trial(source, overrides, plugins or ())
                if trial.scenario.slow and not (slow or named):
                    skipped.append(source)
                    continue
                with progress_bar() as show:
                    reports.append(trial.run(jobs, partial(show, source)))
                _print(reports[-1])
            except InputError as error:
                errors[source] = str(error)
                typer.echo(error, err=True)
        passed = sum(report.passed for report in reports)
        if skipped:
            print(f"Skipped as slow (add --slow): {', '.join(skipped)}")
        print(f"{passed} passed, {len(reports) - passed + len(errors)} failed, {len(skipped)} skipped")
    if junit:
        write_junit(junit, reports, errors, skipped)
    if as_json:
        tested = [dataclasses.asdict(report) | {"passed": report.passed} for report in reports]
        print(json.dumps({"scenarios": tested, "errors": errors, "skipped": skipped}))
    if not reports and not errors:
        raise InputError("nothing was tested")
    raise typer.Exit(2 if errors else int(passed < len(reports)))


def _print(report: "Report") -> None:
    from animat.app.terminal import console, table

    rows = [("ok" if v.passed else "FAIL", v.subject, v.expected, v.measured) for v in report.verdicts]
    heading = f"{report.source} ({report.seconds:.1f} s)"
    console().print(table(["", heading, "expected", "measured"], rows, text_columns=4), "")
    for verdict in report.verdicts:
        if not verdict.passed:
            print(report.explain(verdict), end="\n\n")
