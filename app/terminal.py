"""Progress bars, tables and figures for the terminal. Users' text is never read as markup."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which means that an expectation failed


def console() -> Console:
    # A pipe has no width, and wrapping would only break up what scripts look for.
    return _Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 240)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> Table:
    """The first columns hold text, and the rest figures."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, heading in enumerate(headings):
        made.add_column(heading, justify="left" if number < text_columns else "right", overflow="fold")
    for row in rows:
        made.add_row(*row)
    return made


def columns(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """A plain table that never folds a line, so that patterns stay aligned, and is quick at any length."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    aligners = [str.ljust if number < text_columns else str.rjust for number in range(len(widths))]
    lines = ("  ".join(align(*cell) for align, cell in zip(aligners, zip(row, widths))) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


@contextmanager
def progress_bar(lines: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of (label, done, total). The bar is on standard error, and only in a terminal.

    Elsewhere, with `lines`, each new label is a line.
    """
    if not sys.stderr.isatty():
        say = functools.lru_cache(1)(functools.partial(print, file=sys.stderr))
        yield lambda label, *_: say(label) if lines else None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total)
