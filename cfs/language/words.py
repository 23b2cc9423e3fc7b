"""A cursor over the words of a sentence, which takes phrases in any letter case."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from animat.cfs.language.rule import Rule
from animat.files.errors import InputError, nearest

Meaning = TypeVar("Meaning")

MAX_LENGTH = 100_000  # characters in a sentence
_WORD = re.compile(r"[(),]|[^\s(),]+")
_CONNECTIVES = {"is", "and", "or", "then", ",", ")"}


def split(phrase: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(phrase.lower()))


class Phrases(Generic[Meaning]):
    """The names that may come at some point of a sentence, and what each stands for."""

    def __init__(self, named: Iterable[tuple[str, Meaning]]) -> None:
        self.names = dict(named)
        self.meanings = {split(name): meaning for name, meaning in self.names.items()}
        self.longest = max(map(len, self.meanings), default=0)


class Words:
    def __init__(self, rule: Rule) -> None:
        if len(rule.text) > MAX_LENGTH:
            raise rule.refuse(f"a sentence may have at most {MAX_LENGTH:,} characters")
        found = list(_WORD.finditer(rule.text.removesuffix(".")))
        self.rule, self.position = rule, 0
        self.words = tuple(word[0].lower().replace("\u2019", "'") for word in found)
        self.offsets = [*(word.start() for word in found), len(rule.text)]
        if rule.position is not None:
            self.position = 2 if self.words[1] == ")" else 1

    @property
    def next(self) -> str:
        """The coming word, or nothing at the end."""
        return self.words[self.position] if self.position < len(self.words) else ""

    def take(self, phrase: str) -> bool:
        """Move past a phrase, if it comes next."""
        wanted = split(phrase)
        found = self.words[self.position : self.position + len(wanted)] == wanted
        self.position += found * len(wanted)
        return found

    def expect(self, phrase: str) -> None:
        if not self.take(phrase):
            raise self.unexpected(f"'{phrase}'")

    def take_any(self, phrases: Phrases[Meaning]) -> Meaning | None:
        """Move past the longest of the phrases that comes next, and give its meaning."""
        for length in range(min(phrases.longest, len(self.words) - self.position), 0, -1):
            if (wanted := self.words[self.position : self.position + length]) in phrases.meanings:
                self.position += length
                return phrases.meanings[wanted]
        return None

    def expect_any(self, phrases: Phrases[Meaning], complaint: str) -> Meaning:
        """`complaint` begins the error, as in "this robot has no command"."""
        if (meaning := self.take_any(phrases)) is not None:
            return meaning
        rest = self.words[self.position :]
        given = " ".join(rest[: next((n for n, word in enumerate(rest) if word in _CONNECTIVES), None)])
        if not given:
            raise self.unexpected(f"a name ({nearest('', phrases.names)})")
        raise self.refuse(f"{complaint} '{given:.60}'; {nearest(given, phrases.names)}")

    def take_pattern(self) -> str:
        """Move past a string of 0, 1 and #, which spaces and `_` may group. Empty if there is none."""
        pattern = ""
        while re.fullmatch("[01#_]+", self.next):
            pattern += self.next.replace("_", "")
            self.position += 1
        return pattern

    def expect_pattern(self) -> str:
        if not (pattern := self.take_pattern()):
            raise self.unexpected("a pattern of 0, 1 and #")
        return pattern

    def expect_number(self) -> float:
        try:
            number = float(self.next)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.unexpected("a number")
        self.position += 1
        return number

    def clauses(self) -> Iterator[None]:
        """Read from IF to THEN, pausing at each clause for the caller to read it."""
        if self.take("always"):
            self.take(",")
            return
        self.expect("if")
        more = not self.take("anything")
        while more:
            yield
            more = self.take("and") or self.take(", and")
        if self.next == "or":
            raise self.refuse("OR joins only the values of one name; write a rule for each alternative")
        self.take(",")
        if not self.take("then"):
            raise self.unexpected("AND or THEN")

    def expect_end(self) -> None:
        if self.next:
            raise self.unexpected("the end of the rule, or figures as name=value")

    def unexpected(self, wanted: str) -> InputError:
        found = f"found '{self.next:.60}'" if self.next else "the rule ends"
        return self.refuse(f"expected {wanted}, but {found}")

    def refuse(self, cause: str, position: int | None = None) -> InputError:
        """An error at the coming word, or at an earlier position."""
        return self.rule.refuse(cause, self.offsets[self.position if position is None else position])
