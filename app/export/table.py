"""The one table to which every learner's frozen rules are lowered. Each language has one interpreter for it.

The rules that match vote for actions, and each channel takes its action with the highest score.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from animat.cfs.holland.notation import Condition
from animat.cfs.language.vocabulary import Interval, overlap
from animat.cfs.layout import Port, Real

MAX_PROVED = 1024  # rules; the proof that the first match wins compares every pair
MARGIN = 1 + 1e-6  # a score that wins by less than this might tie after rounding


@dataclass(frozen=True)
class Row:
    words: str
    conditions: tuple[Condition, ...]
    action: int | str  # a number, or the pattern of the message that it posts
    score: float
    weight: float = 1.0
    intervals: tuple[Interval, ...] = ()  # one for each real reading
    probes: int = 1  # a bit for each action that it votes for, counting from `action`
    amounts: tuple[Interval, ...] = ()


@dataclass(frozen=True)
class Board:
    """The message list, for rules that post more than fixed commands."""

    spellings: list[str]  # the pattern of the messages that give each action
    effectors: list[str]  # the pattern of each effector's messages
    places: int
    memory: bool  # only the internal message with the highest score is kept
    most_kept: int  # internal messages at once
    most_offered: int  # different messages in one step, other than commands


@dataclass(frozen=True)
class Table:
    vote: Literal["first", "sum", "mean"]  # how an action's score follows from those of its rules
    rows: list[Row]
    messages: list[
        tuple[str, int, int]
    ]  # each is a tag, then the observation's bits from one place to another
    channels: list[range]  # of actions
    commanded: list[Port]
    orders: list[
        tuple[int, int]
    ]  # each of those effectors' channel, and the actions from a command to the next
    amounts: Sequence[Real] = ()
    probes: Sequence[Sequence[float]] = ((),)  # the points at which amounts are compared
    board: Board | None = None

    @property
    def length(self) -> int:
        """Of a message."""
        return len(self.rows[0].conditions[0].pattern)

    @cached_property
    def joined(self) -> bool:
        """Whether each rule has one plain condition, on all the observation's bits."""
        return not self.messages[0][0]

    def simplified(self) -> "Table":
        """The table with no scores, if it is certain that the first rule that matches would win."""
        if self.joined and not self.amounts and len(self.rows) <= MAX_PROVED:
            lists = ([row for row in self.rows if row.action in channel] for channel in self.channels)
            if all(self._wins(row, rows[place + 1 :]) for rows in lists for place, row in enumerate(rows)):
                return replace(self, vote="first")
        return self

    def _wins(self, row: Row, later: Sequence[Row]) -> bool:
        """Whether a rule's action beats every other, whichever of the later rules match with it."""
        least, rivals = row.score, defaultdict[int | str, float](float)
        for other in later:
            if not _can_meet(row, other):
                continue
            if other.action != row.action:
                best = rivals[other.action]
                rivals[other.action] = best + other.score if self.vote == "sum" else max(best, other.score)
            elif self.vote == "mean":
                least -= max(row.score - other.score, 0) * other.weight / row.weight
        return least >= 0 and all(least > MARGIN * score for score in rivals.values())


def _can_meet(row: Row, other: Row) -> bool:
    shared = all(max(a[0], b[0]) <= min(a[1], b[1]) for a, b in zip(row.intervals, other.intervals))
    return shared and overlap(row.conditions[0].pattern, other.conditions[0].pattern) is not None
