"""The command line, and its exit codes."""

import atexit
import gc
import io
import os
import sys
import traceback
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from animat.app.commands import (
    check,
    condense,
    evaluate,
    export,
    hunt,
    library,
    presets,
    rules,
    run,
    step,
    sweep,
    test,
    train,
    watch,
)
from animat.files.errors import InputError
from animat.scenarios.interrupts import stop_signals_interrupt

# Exit code 1 is kept for a failed expectation, so nothing else may end in Python's or Typer's own 1.
BAD_INPUT, BUG, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as under `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(PIPE_CLOSED) from None
        except SystemExit as stop:
            raise InputError(f"a plug-in ended the program, with {stop.code!r}") from None


app = typer.Typer(
    cls=_Commands,
    help="Watch a robot learn with a classifier system, script scenarios, and run them as tests.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(watch.watch)
app.command()(run.run)
app.command()(train.train)
app.command()(test.test)
app.command()(sweep.sweep)
app.command()(evaluate.evaluate)
app.command()(hunt.hunt)
app.command()(rules.rules)
app.command()(condense.condense)
app.command()(export.export)
app.command()(step.step)
app.command()(rules.layout)
app.command()(presets.presets)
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
    gc.set_threshold(500_000)  # Starting up makes many objects, and little garbage.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them reads every package.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    atexit.register(gc.freeze)  # a last collection, of memory about to be freed, is a fifth of a short run
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the letters of a name
    try:
        with stop_signals_interrupt():
            app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception:
        traceback.print_exc()
        sys.exit(BUG)
