"""`animat hunt`."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.scenarios.hunting.hunter import Hunt


def hunt(
    scenario: options.Source,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write a test and a page here for each cause.")],
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="The rules to break, frozen.")] = None,
    seconds: Annotated[float, typer.Option(max=1e6, metavar="N", help="The longest search.")] = 20,
    seed: Annotated[int | None, typer.Option(help="The search's seed.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also write the failures that are large, or that the reflex shares.")
    ] = False,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Find worlds in which a frozen controller fails, and write each as a small test."""
    from animat.app.terminal import progress_bar
    from animat.files.writing import check_writable, make_folder
    from animat.scenarios.hunting.hunter import Hunt
    from animat.scenarios.spec.idle import refuse_idle
    from animat.scenarios.spec.loading import load

    with options.plugged_in(plugins, quiet=as_json):
        loaded = load(scenario, options.overrides_from(assignments, seed, rules=rules))
        refuse_idle(loaded)
        search = Hunt(loaded)
        make_folder(out)
        check_writable(out / "hunt")
        started = time.monotonic()
        try:
            with progress_bar() as show:

                def progress() -> None:
                    label = f"{search.tried['trials']:,} trials, {len(search.reported())} found; seconds"
                    show(label, int(time.monotonic() - started), round(seconds))

                progress()
                search.run(seconds, jobs, progress)
        finally:
            tests = {finding.write(out): finding for finding in search.reported(everything)}
            for path, finding in tests.items():
                print(f"{path}\n  {finding.words}")
            print(_summary(search, len(tests), time.monotonic() - started))
        pages = {path: _page(path) for path in tests}
    if as_json:
        found = [
            {"file": str(path), "cause": f.cause, "words": f.words, "shared": f.shared, "page": pages[path]}
            for path, f in tests.items()
        ]
        print(json.dumps({"scenario": loaded.name, **search.tried, "found": found}))
    raise typer.Exit(bool(tests or search.tried["failures"]))


def _summary(search: "Hunt", written: int, seconds: float) -> str:
    tried = search.tried
    effort = f"{tried['trials']:,} trials and {tried['steps']:,} steps, in {seconds:.1f} s"
    if not tried["failures"]:
        return f"No failure in {effort}."
    if not written:
        return f"{tried['failures']:,} failures in {effort}, but none came again in a scenario of its own."
    summary = (
        f"{written} {'cause' if written == 1 else 'causes'} of {tried['failures']:,} failures in {effort}."
    )
    if held := len(search.reported(everything=True)) - written:
        summary += f" --all would write {held} more, which the reflex shares or which stay large."
    return summary


def _page(path: Path) -> str | None:
    from animat.app.report.failure import with_pages
    from animat.scenarios.testing.suite import Trial

    trial = Trial(path)
    page = with_pages(trial, trial.run(1), path.parent).verdicts[0].page
    return page and str(page)
