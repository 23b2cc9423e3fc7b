"""One line of a rule file: the rule's text, then its figures, then a comment."""

import dataclasses
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from animat.files.errors import InputError, Place, nearest

Figure = float | int | str

_KEY = re.compile(r"(?<!\S)([A-Za-z][A-Za-z_]*)\s*=(?!>)\s*")
_PREDICTION = re.compile(r"(?:=>|⇒|\bpredicts\b)\s*(\S*?)\.?$", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:([0-9]{1,9})[.)]?\s+)?(?=(?:if|always)\b)", re.IGNORECASE)  # it may have a number


@dataclass(frozen=True)
class Rule:
    """A rule as people read it."""

    text: str
    figures: Mapping[str, Figure] = field(default_factory=dict)
    comment: str = ""
    id: int = field(default=0, compare=False)  # permanent within a run; a rule from a file has its position
    place: Place = field(default=Place(), compare=False)
    above: tuple[str, ...] = field(default=(), compare=False)  # the comment and blank lines before it

    @property
    def in_words(self) -> bool:
        """Whether it is written as a sentence, and not as patterns."""
        return bool(_SENTENCE.match(self.text))

    @property
    def position(self) -> int | None:
        """The number that a sentence begins with, if it has one."""
        found = _SENTENCE.match(self.text)
        return int(found[1]) if found and found[1] else None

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

    def __repr__(self) -> str:
        return f"<Rule {self.id}: {self}>"

    def __str__(self) -> str:
        figures = " ".join(f"{name}={figure}" for name, figure in self.figures.items())
        return "   ".join(filter(None, (self.text, figures, self.comment and f"; {self.comment}")))


def parse_rule(line: str, number: int = 0, place: Place | None = None) -> Rule:
    """Split a line into its parts. Wilson's `=> 943.2` and a sentence's `predicts 943.2` are figures."""
    content, _, comment = line.partition(";")
    typed, *pairs = _KEY.split(content)
    text, place = typed.strip(), place or Place()
    if found := _PREDICTION.search(text, max(0, len(text) - 100)):
        text, pairs = text[: found.start()].rstrip(), ["prediction", found[1], *pairs]
    rule = Rule(
        text,
        {name.lower(): value.strip().rstrip(",") for name, value in zip(pairs[::2], pairs[1::2])},
        comment.strip(),
        number,
        dataclasses.replace(place, column=len(typed) - len(typed.lstrip()) + 1),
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
