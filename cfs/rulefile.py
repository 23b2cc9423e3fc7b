"""Rule files: an optional header, then one rule a line with its figures.

This module reads and writes what all kinds of rule share. Each learner's `Notation` reads the rule itself.
"""

import dataclasses
import json
import re
from collections import defaultdict, deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

from pydantic import TypeAdapter, ValidationError

from animat.cfs.kinds import LEARNERS
from animat.cfs.language.notation import BUILT_IN, Notation, notation_for
from animat.cfs.language.rule import Figure, Rule, parse_rule, read_pattern
from animat.cfs.layout import Layout, Port
from animat.files.display import Displayable
from animat.files.errors import InputError, Place, nearest, notice
from animat.files.migrations.steps import migrate_rules
from animat.files.reading import MEGABYTE, read_text
from animat.files.writing import write_text

if TYPE_CHECKING:
    import pandas

__all__ = ["FORMAT", "MAX_RULES", "Figure", "Rule", "RuleFile", "parse_rules", "read_pattern", "read_rules"]

FORMAT = 2
MAX_RULES = 200_000
MAX_BYTES = 64 * MEGABYTE
MAX_IN_ORDER = 1000
MAX_COMPLAINTS = 20

_HEADERS = ("@format", "@controller", "@option", "@port")
_TO_ACCEPT = "To load them as they are, set controller.accept_differences=true"


@dataclass(frozen=True, repr=False)
class RuleFile(Displayable):
    kind: str
    rules: tuple[Rule, ...]
    layout: Layout | None = None
    source: Path | str = field(default="rules", compare=False)
    options: Mapping[str, str] = field(default_factory=dict)  # how the learner is to run these rules
    format: int | None = field(default=FORMAT, compare=False)  # None if the file does not say
    strict: bool = field(default=True, compare=False)  # refuse changed meanings, and rules that cannot act
    footer: tuple[str, ...] = field(default=(), compare=False)  # the comment lines after the last rule

    @property
    def notation(self) -> Notation:
        return notation_for(self.kind)

    @property
    def suits_any_learner(self) -> bool:
        """Whether it is bare sentences, which every kind of learner reads."""
        bare = all(rule.in_words and not _ranks(rule) for rule in self.rules)
        return self.format is None and bare and bool(self.rules)

    @property
    def in_order(self) -> bool:
        """Whether it is a numbered list with no figures, in which the first rule that matches decides."""
        numbers = [-1 if rule.position is None or _ranks(rule) else rule.position for rule in self.rules]
        return bool(numbers) and all(before < after for before, after in pairwise([-1, *numbers]))

    def check_fits(self, kind: str, layout: Layout | None) -> None:
        """Refuse rules that are for another kind of learner, or for another robot."""
        if self.kind != kind and not self.suits_any_learner:
            cause = f"holds {self.kind} rules, but the controller is {kind}; set controller.kind={self.kind}"
            raise InputError(cause, self.source)
        if self.layout and layout:
            if difference := self.layout.difference(layout):
                raise InputError(difference, self.source)
            if self.strict and (changes := self.layout.changed_meanings(layout)):
                raise InputError(
                    f"the rules were made for {'; and '.join(changes)}. {_TO_ACCEPT}", self.source
                )

    def check_options(self, known: Mapping[str, Collection[str]]) -> None:
        """`known` gives the values that each option may have. With none, it may have any."""
        for name, value in self.options.items():
            if name not in known:
                raise InputError(f"unknown @option '{name}'; {nearest(name, known)}", self.source)
            if known[name] and value not in known[name]:
                raise InputError(
                    f"@option {name} cannot be '{value}'; {nearest(value, known[name])}", self.source
                )

    def for_robot(self, kind: str, layout: Layout | None) -> Self:
        """The rules checked against a learner and its layout, with sentences and short patterns expanded."""
        self.check_fits(kind, layout)
        file = dataclasses.replace(self, kind=kind).expanded(layout)
        if self.strict and (flaws := [str(flaw) for flaw in file.flaws().values()]):
            if len(flaws) > MAX_COMPLAINTS:
                flaws[MAX_COMPLAINTS:] = [f"... and {len(flaws) - MAX_COMPLAINTS} more"]
            error = InputError("\n".join([*flaws, _TO_ACCEPT]))
            error.placed = True
            raise error
        return file

    def expanded(self, layout: Layout | None = None) -> Self:
        """Every rule in full patterns, for this layout or else the file's own."""
        layout = layout or self.layout
        file = dataclasses.replace(self, rules=tuple(self.notation.expand(self.rules, layout)), layout=layout)
        if layout and self.in_order:
            rules, options = self.notation.in_order(file.rules, layout)
            return dataclasses.replace(file, rules=tuple(rules), options=options | dict(self.options))
        return file

    def for_display(self) -> tuple[Self, Notation]:
        """The expanded rules and their notation. Sentences with no layout are shown as written."""
        if self.layout is None and any(rule.in_words for rule in self.rules):
            return self, Notation()
        return self.expanded(), self.notation

    def flaws(self) -> dict[int, InputError]:
        """By id, the expanded rules that can never act. Only those that a person wrote are checked."""
        notation, flaws = self.notation, {}
        for rule in self.rules:
            written = rule.figures.get("origin") in (None, "file")
            if written and self.layout and (flaw := notation.flaw(rule, self.layout)):
                flaws[rule.id] = rule.refuse(flaw)
        return flaws

    def with_comments_of(self, original: "RuleFile") -> Self:
        """These rules, in the order and wording of the file that they were loaded from, with its comments.

        New rules follow. A written rule that learning has removed stays as a comment.
        """
        if not original.footer and not any(any(r.above) or _by_hand(r) for r in original.rules):
            return self
        living: dict[str, deque[int]] = defaultdict(deque)
        for place, rule in enumerate(self.rules):
            living[rule.text].append(place)
        kept: dict[int, Rule] = {}
        lines: list[str] = []
        for written, full in zip(original.rules, self.notation.expand(original.rules, self.layout)):
            lines += written.above
            if living[full.text]:
                rule = self.rules[place := living[full.text].popleft()]
                kept[place] = Rule(written.text, rule.figures, written.comment, rule.id, above=tuple(lines))
                lines = []
            elif _by_hand(written):
                lines.append(f"; removed: {Rule(written.text, comment=written.comment)}")
        footer = (*lines, *original.footer)
        added = [rule for place, rule in enumerate(self.rules) if place not in kept]
        if added:
            added[0], footer = dataclasses.replace(added[0], above=(*footer, "")), ()
        return dataclasses.replace(self, rules=(*kept.values(), *added), footer=footer)

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each rule: its id, text, sentence, figures and comment."""
        import pandas

        file, notation = self.for_display()
        return pandas.DataFrame(
            {"id": rule.id, "rule": rule.text, "sentence": str(notation.sentence(rule, file.layout))}
            | {name: _typed(figure) for name, figure in rule.figures.items()}
            | {"comment": rule.comment}
            for rule in file.rules
        )

    def save(self, path: Path | str) -> None:
        write_text(Path(path), str(self))

    def __str__(self) -> str:
        lines = [f"@format {FORMAT}", f"@controller {self.kind}"]
        lines += [f"@option {name} {value}" for name, value in self.options.items()]
        for port in self.layout.ports if self.layout else ():
            data = {name: value for name, value in dataclasses.asdict(port).items() if value != {}}
            lines.append(f"@port {json.dumps(data)}")
        lines.append("")
        for rule in self.rules:
            lines += [*rule.above, str(rule)]
        return "\n".join([*lines, *self.footer, ""])

    def __repr__(self) -> str:
        return f"<RuleFile: {len(self.rules):,} {self.kind} rule{'s' * (len(self.rules) != 1)}>"


def _by_hand(rule: Rule) -> bool:
    """Whether a line holds something that saving would not write again."""
    return bool(rule.comment) or rule.in_words or "origin" not in rule.figures


def _typed(figure: Figure) -> Figure:
    """A figure that was read as text, as a number if it is one."""
    for number in (int, float) if isinstance(figure, str) else ():
        try:
            return number(figure)
        except ValueError:
            continue
    return figure


def read_rules(path: Path | str, *, strict: bool = True) -> RuleFile:
    return parse_rules(read_text(Path(path), MAX_BYTES), Path(path), strict=strict)


def parse_rules(text: str, source: Path | str = "rules", *, strict: bool = True) -> RuleFile:
    header = _Header()
    rules: list[Rule] = []
    above: list[str] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text.rstrip()), 1):
        content = line.strip()
        if content.startswith("@"):
            above += header.read(content, Place(source, number))
        elif content and not content.startswith(";"):
            if len(rules) == MAX_RULES:
                raise InputError(f"holds more than the limit of {MAX_RULES:,} rules", Place(source, number))
            rule = parse_rule(line, len(rules) + 1, Place(source, number))
            rules.append(dataclasses.replace(rule, above=tuple(above)) if above else rule)
            above = []
        elif content or above or rules:
            above.append(line.rstrip())
    if not rules and not header.kind:
        raise InputError("holds no rules", source)
    layout = Layout(tuple(header.ports)) if header.ports else None
    kind = header.kind or _kind_of(rules)
    file = RuleFile(kind, tuple(rules), layout, source, header.options, header.format, strict, tuple(above))
    _check_numbers(file)
    return cast(RuleFile, migrate_rules(file))


def _check_numbers(file: RuleFile) -> None:
    """Refuse a list that is too long to rank, and speak up if one was probably meant to be in order."""
    if file.in_order and len(file.rules) > MAX_IN_ORDER:
        raise InputError(f"a numbered list may have at most {MAX_IN_ORDER:,} rules", file.source)
    stray = next((rule for rule in file.rules if rule.position is not None and not _ranks(rule)), None)
    if stray and not file.in_order:
        cause = "the numbers are ignored, and all matching rules count. For the first match to decide,"
        notice(f"{cause} number every rule in rising order, and give none a figure", stray.place)


def _ranks(rule: Rule) -> bool:
    """Whether a rule has figures that give it a weight of its own."""
    return bool(rule.figures.keys() - {"protected"})


def _kind_of(rules: list[Rule]) -> str:
    """Patterns show their kind by a `:` or a `/`. Sentences show it by a prediction."""
    if first := next((rule.text for rule in rules if not rule.in_words), None):
        return "xcs" if ":" in first and "/" not in first else "holland"
    return "xcs" if any("prediction" in rule.figures for rule in rules) else "holland"


@dataclass
class _Header:
    format: int | None = None
    kind: str = ""
    options: dict[str, str] = field(default_factory=dict)
    ports: list[Port] = field(default_factory=list)

    def read(self, line: str, place: Place) -> list[str]:
        """Take in one line, and give its comment if it has one."""
        if line.lower().startswith("@port"):
            self.ports.append(_port(line[len("@port") :], place))
            return []
        content, semicolon, comment = line.partition(";")
        name, _, value = " ".join(content.lower().split()).partition(" ")
        if name == "@format":
            if value not in map(str, range(1, FORMAT + 1)):
                newer = "; it was saved by a newer Animat" if value.isdigit() and value != "0" else ""
                raise InputError(f"has format '{value}', and this version reads up to {FORMAT}{newer}", place)
            self.format = int(value)
        elif name == "@controller":
            if value not in (
                known := sorted({*BUILT_IN, *(k.name for k in LEARNERS.values() if not k.evolves)})
            ):
                raise InputError(f"unknown controller '{value}'; {nearest(value, known)}", place)
            self.kind = value
        elif name == "@option":
            option, _, value = value.partition(" ")
            if not value:
                raise InputError("an option is '@option name value'", place)
            self.options[option] = value
        else:
            raise InputError(f"unknown header; {nearest(name, _HEADERS)}", place)
        return [f";{comment}"] if semicolon else []


def _port(text: str, place: Place) -> Port:
    try:
        return TypeAdapter(Port).validate_json(text)
    except ValidationError as error:
        raise InputError(f"the @port line is damaged: {error.errors()[0]['msg']}", place) from None
