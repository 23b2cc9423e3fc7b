"""Rule files: an optional header, then one rule a line with its figures.

This module reads and writes what all kinds of rule share. Each system's `notation` reads the rule itself.
"""

import dataclasses
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from animat.cfs.layout import Layout, Port
from animat.files.errors import InputError, Place, nearest
from animat.files.reading import MEGABYTE, read_text
from animat.files.writing import write_text

FORMAT = 1
MAX_RULES = 200_000
MAX_BYTES = 64 * MEGABYTE
KINDS = ("holland", "xcs")

Figure = float | int | str

_KEY = re.compile(r"(?<!\S)([A-Za-z][A-Za-z_]*)\s*=\s*")


@dataclass(frozen=True)
class Rule:
    """A rule as people read it."""

    text: str
    figures: Mapping[str, Figure] = field(default_factory=dict)
    comment: str = ""
    id: int = field(default=0, compare=False)  # permanent within a run; a rule from a file has its position
    place: Place = field(default=Place(), compare=False)

    def refuse(self, cause: str, offset: int = 0) -> InputError:
        """An error at a position in `text`."""
        return InputError(cause, dataclasses.replace(self.place, column=(self.place.column or 1) + offset))

    def check_figures(self, known: Collection[str]) -> None:
        for name in self.figures:
            if name not in known:
                raise self.refuse(f"unknown figure '{name}'; {nearest(name, known)}", len(self.text) + 1)

    def number(self, name: str, default: float, low: float = -1e300, high: float = 1e300) -> float:
        figure = self.figures.get(name, default)
        try:
            if low <= float(figure) <= high:
                return float(figure)
        except ValueError:
            pass
        bounds = f" from {low:g}" * (low > -1e300) + f" up to {high:g}" * (high < 1e300)
        raise self.refuse(f"{name} should be a number{bounds}, not '{figure}'", len(self.text) + 1)

    def choice(self, name: str, choices: Sequence[str]) -> int:
        """The place of a figure's word among the choices, of which the first is the default."""
        given = str(self.figures.get(name, choices[0]))
        if given.lower() not in choices:
            raise self.refuse(f"unknown {name} '{given}'; {nearest(given, choices)}", len(self.text) + 1)
        return choices.index(given.lower())

    def flag(self, name: str) -> bool:
        return self.choice(name, ("no", "yes", "false", "true")) % 2 == 1

    def __str__(self) -> str:
        figures = " ".join(f"{name}={figure}" for name, figure in self.figures.items())
        return "   ".join(filter(None, (self.text, figures, self.comment and f"; {self.comment}")))


@dataclass(frozen=True)
class RuleFile:
    kind: str
    rules: tuple[Rule, ...]
    layout: Layout | None = None
    source: Path | str = field(default="rules", compare=False)

    def check_fits(self, kind: str, layout: Layout | None) -> None:
        if self.kind != kind:
            cause = f"holds {self.kind} rules, but the controller is {kind}; set controller.kind={self.kind}"
            raise InputError(cause, self.source)
        if self.layout and layout and (difference := self.layout.difference(layout)):
            raise InputError(difference, self.source)

    def __str__(self) -> str:
        ports = [json.dumps(dataclasses.asdict(port)) for port in self.layout.ports] if self.layout else []
        header = [f"@format {FORMAT}", f"@controller {self.kind}", *(f"@port {port}" for port in ports)]
        return "\n".join([*header, "", *map(str, self.rules), ""])

    def save(self, path: Path | str) -> None:
        write_text(Path(path), str(self))


def read_rules(path: Path | str) -> RuleFile:
    return parse_rules(read_text(Path(path), MAX_BYTES), Path(path))


def parse_rules(text: str, source: Path | str = "rules") -> RuleFile:
    kind, ports = "", []
    rules: list[Rule] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        content, place = line.strip(), Place(source, number)
        if content.startswith("@port"):
            ports.append(_port(content.removeprefix("@port"), place))
        elif content.startswith("@"):
            kind = _header(content.partition(";")[0], place) or kind
        elif content and not content.startswith(";"):
            if len(rules) == MAX_RULES:
                raise InputError(f"holds more than the limit of {MAX_RULES:,} rules", place)
            rules.append(_rule(line, len(rules) + 1, place))
    if not rules and not kind:
        raise InputError("holds no rules", source)
    kind = kind or ("xcs" if ":" in rules[0].text and "/" not in rules[0].text else "holland")
    return RuleFile(kind, tuple(rules), Layout(tuple(ports)) if ports else None, source)


def _header(line: str, place: Place) -> str | None:
    """Check a header line, and give the kind of controller if it names one."""
    name, _, value = " ".join(line.lower().split()).partition(" ")
    if name == "@format":
        if value != str(FORMAT):
            newer = "; it was saved by a newer Animat" if value.isdigit() and value != "0" else ""
            raise InputError(f"has format '{value}', and this version reads format {FORMAT}{newer}", place)
        return None
    if name != "@controller":
        raise InputError(f"unknown header; {nearest(name, ('@format', '@controller', '@port'))}", place)
    if value not in KINDS:
        raise InputError(f"unknown controller '{value}'; {nearest(value, KINDS)}", place)
    return value


def _port(text: str, place: Place) -> Port:
    try:
        return TypeAdapter(Port).validate_json(text)
    except ValidationError as error:
        raise InputError(f"the @port line is damaged: {error.errors()[0]['msg']}", place) from None


def _rule(line: str, number: int, place: Place) -> Rule:
    content, _, comment = line.partition(";")
    text, *pairs = _KEY.split(content)
    rule = Rule(
        text.strip(),
        {name.lower(): value.strip().rstrip(",") for name, value in zip(pairs[::2], pairs[1::2])},
        comment.strip(),
        number,
        dataclasses.replace(place, column=len(text) - len(text.lstrip()) + 1),
    )
    if 2 * len(rule.figures) != len(pairs):
        raise rule.refuse("a figure is given twice", len(rule.text) + 1)
    return rule


def read_pattern(rule: Rule, start: int, stop: int) -> str:
    """The symbols in a stretch of a rule's text, without the spaces and `_` that only group them."""
    part = rule.text[start:stop]
    if stray := re.search(r"[^01#_\s]", part):
        hint = "; comments start with ';'" if rule.text.startswith("#") and stray[0].isalpha() else ""
        raise rule.refuse(f"'{stray[0]}' is not one of 0, 1 and #{hint}", start + stray.start())
    return re.sub(r"[_\s]", "", part)
