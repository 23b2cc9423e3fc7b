"""The command line. Exit codes: 0 done, 1 an expectation failed, 2 bad input, 130 interrupted."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from animat.app.commands import check, library, rules, run, step, sweep, test, watch
from animat.files.errors import InputError

app = typer.Typer(
    help="Watch a robot learn with a classifier system, script scenarios, and run them as tests.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(watch.watch)
app.command()(run.run)
app.command()(test.test)
app.command()(sweep.sweep)
app.command()(rules.rules)
app.command()(step.step)
app.command()(rules.layout)
app.command("list")(library.list_scenarios)
app.command()(library.new)
app.command()(library.schema)
app.command()(check.check)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("animat"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    atexit.register(gc.freeze)  # a last collection, of memory about to be freed, is a fifth of a short run
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
