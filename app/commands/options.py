"""Options that several commands share, and the scenario or simulation that they describe."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from animat.files.errors import InputError

if TYPE_CHECKING:
    from animat.scenarios.runs.simulation import Simulation

Source = Annotated[str, Argument(metavar="SCENARIO", help="A scenario file, or a name from `animat list`.")]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Set a dotted key to a YAML value.")
]
Plugins = Annotated[list[Path] | None, Option("--plugin", metavar="FILE", help="A Python file of plug-ins.")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
Seed = Annotated[int | None, Option(help="The run's seed.")]
Steps = Annotated[int | None, Option(help="Steps in all, also when resuming.")]
Rules = Annotated[Path | None, Option(metavar="FILE", help="Start from this rule file.")]
Freeze = Annotated[bool, Option("--freeze", help="Act on the rules without learning.")]
SaveRules = Annotated[Path | None, Option(metavar="FILE", help="Save the rules at the end.")]
CheckpointFile = Annotated[
    Path | None, Option(metavar="FILE", help="Save the run each minute and at the end.")
]
Resume = Annotated[Path | None, Option(metavar="FILE", help="Go on from a checkpoint.")]
TraceFile = Annotated[Path | None, Option(metavar="FILE.csv", help="Write every step.")]
TraceMessages = Annotated[
    bool, Option("--trace-messages", help="Add the message list and the active rules to the trace.")
]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Write a report.")]
Record = Annotated[Path | None, Option(metavar="FILE", help="Record the run as a .gif, .mp4 or .png.")]
Jobs = Annotated[int | None, Option(min=1, help="Worker processes. Left out: one for each core.")]


@contextmanager
def plugged_in(files: Sequence[Path] | None, quiet: bool = False) -> Iterator[list[Any]]:
    """Register plug-in files, and report an exception inside one as bad input.

    With `quiet`, whatever they print goes to standard error, which keeps `--json` clean.
    """
    from animat.interfaces.plugins.registry import load_file, raised_in

    with redirect_stdout(sys.stderr if quiet else sys.stdout):
        plugins = [plugin for file in files or () for plugin in load_file(file)]
        try:
            yield plugins
        except Exception as error:
            if isinstance(error, InputError) and error.placed:
                raise
            if (explained := raised_in(files or (), error)) is None:
                raise
            raise explained from None


def overrides_from(
    assignments: Sequence[str] | None,
    seed: int | None = None,
    steps: int | None = None,
    rules: Path | None = None,
    freeze: bool = False,
) -> dict[str, Any]:
    from animat.scenarios.spec.loading import parse_assignments

    short = {
        "seed": seed,
        "steps": steps,
        "controller.rules": rules and str(rules),
        "controller.freeze": freeze or None,
    }
    return parse_assignments(assignments or ()) | {
        key: value for key, value in short.items() if value is not None
    }


def start(source: str, overrides: dict[str, Any], resume: Path | None) -> "Simulation":
    """A new simulation, or a saved one, which keeps whatever was set for it and is not set again."""
    from animat.scenarios.checkpoint import Checkpoint
    from animat.scenarios.runs.simulation import Simulation
    from animat.scenarios.spec.loading import load

    if resume is None:
        return Simulation(load(source, overrides))
    checkpoint = Checkpoint.read(resume)
    return checkpoint.resume(load(source, checkpoint.overrides | overrides))
