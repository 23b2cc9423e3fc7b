"""The one exception for bad input. The command line prints it and exits with 2."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Place:
    """Where something was typed: a file or an option, and as much more as is known."""

    source: Path | str = ""
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.source, self.line, self.column) if part)


class InputError(ValueError):
    """One or more mistakes in what a user gave, one a line."""

    def __init__(self, cause: str, place: Place | Path | str = "") -> None:
        super().__init__(f"{place}: {cause}" if str(place) else cause)
        self.placed = bool(str(place))  # it already says where; otherwise a caller that knows should


def nearest(name: object, valid: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the nearest valid one, or else all of them."""
    names = list(valid)
    if close := difflib.get_close_matches(str(name)[:100].lower(), names, n=1):
        return f"did you mean '{close[0]}'?"
    if not names:
        return "there are none here"
    return f"choose from {', '.join(names[:24])}{', ...' if len(names) > 24 else ''}"
