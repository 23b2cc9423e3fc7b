"""Why the rules chose a command: the fewest senses that, were they different, would make another win.

The strongest rule seldom tells. A robot often turns because the rules for going forward have stopped
matching, and only trying other messages shows that. This is a counterfactual explanation, in the sense of
Wachter, Mittelstadt and Russell (2017).
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from animat.cfs.controller import Controller
from animat.cfs.layout import Clause
from animat.cfs.senses import Bids, Senses, Value, Values, changed, winner
from animat.files.display import Displayable

MOST_TRIED = 600  # situations in one search, which then takes a few milliseconds
CLOSE = 0.05  # of the highest bid. A smaller lead can be lost in the draw, or by one step's learning
_VERBS = ("turn", "answer", "move", "steer", "veer", "spin", "stop", "wait")

Changes = dict[int, Value]  # by the sense's place


@dataclass(frozen=True, repr=False)
class Why(Displayable):
    """One step, explained. Bids are those of the rules as they are after that step."""

    command: str  # of the first effector; empty if it was given amounts
    explored: bool  # it was drawn at random, in order to learn
    text: str
    reasons: dict[str, str] = field(default_factory=dict)  # the senses that decided it, with their values
    instead: dict[str, str] = field(default_factory=dict)  # values of theirs with which it would lose
    bids: dict[str, float | None] = field(default_factory=dict)  # by command
    bids_instead: dict[str, float | None] = field(default_factory=dict)
    sensed: Values = ()  # every sense's value, and the same with `instead` put in
    supposed: Values = ()

    def __str__(self) -> str:
        return self.text


class Reasoner:
    """With `has_habit`, a departure from what it does when all its senses are at rest is what is explained.

    So a turn is set against going forward, and not against the opposite turn. The first command, which is
    to go forward, is never taken for a departure.
    """

    def __init__(self, controller: Controller, has_habit: bool) -> None:
        self.controller, self.senses, self.has_habit = controller, Senses(controller.bus.layout), has_habit
        self.commands = controller.bus.layout.outputs[0].commands

    def bids(self, values: Values) -> Bids:
        return self.senses.bids(self.controller, values)

    def explain(
        self,
        sensed: Values,
        command: int,
        explored: bool = False,
        outbid: bool = False,
        guessed: bool = False,
    ) -> Why:
        """`outbid` says that it may have been drawn over a higher bid; `guessed`, that no rule posted it."""
        name, bids = self.commands[command], self.bids(sensed)
        does, best, changes = doing(name), winner(bids), Changes()
        if explored:
            text = f"{does} at random, to explore."
            if best is not None and _margin(bids, best, command) > 0:
                text += f" Its rules favour {self._lead(bids, command)}."
        elif bids[command] is None:
            text = f"{does} by a guess, since no rule speaks for it."
        elif guessed:
            text = f"{does} by a guess, since no command won a place on the list."
        elif changes := self._fewest_changes(sensed, command, bids):
            narrowly = ", in a close call," * (best != command)
            text = f"{does}{narrowly} because {self._contrast(sensed, changes, command)}"
            if self.has_habit and command and winner(self.bids(self.senses.at_rest)) == command:
                text += " It would do the same with all its senses at rest."  # such a robot circles
        elif best == command:
            text = f"{does}, and no small change in what it senses would alter that."
        elif outbid or math.isclose(bids[command] or 0, bids[best or 0] or 0):
            text = f"{does} by the luck of the draw. Its rules favour {self._lead(bids, command)}."
        else:
            text = f"{does}, but has since learned to favour {self._lead(bids, command)}."
        supposed, named = changed(sensed, changes), [(n, self.senses.all[n]) for n in changes]
        return Why(
            command=name,
            explored=explored,
            text=text,
            reasons={sense.name: sense.words(sensed[n]) for n, sense in named},
            instead={sense.name: sense.words(supposed[n]) for n, sense in named},
            bids=dict(zip(self.commands, bids)),
            bids_instead=dict(zip(self.commands, self.bids(supposed))) if changes else {},
            sensed=sensed,
            supposed=supposed,
        )

    # The search

    def _fewest_changes(self, sensed: Values, command: int, bids: Bids) -> Changes:
        """If the habit narrowly leads already, the changes are those that would make its lead a clear one."""
        rest, best = self.senses.at_rest, winner(bids)
        habit = winner(self.bids(rest)) if self.has_habit and command else None
        if habit is not None and habit != command:
            stirred = {n: [rest[n]] for n, value in enumerate(sensed) if value != rest[n]}
            if habit != best:
                return self._search(sensed, stirred, command, habit) or self._pare(sensed, habit)
            clear = CLOSE * abs(bids[habit] or 0)
            close = _margin(bids, habit, command) < clear
            return self._search(sensed, stirred, command, habit, clear) if close else {}
        others = {n: [v for v in sense.choices if v != sensed[n]] for n, sense in enumerate(self.senses.all)}
        return self._search(sensed, others, command, None) if best == command else {}

    def _search(
        self,
        sensed: Values,
        options: dict[int, list[Value]],
        command: int,
        rival: int | None,
        least: float = 0,
    ) -> Changes:
        """Try one change, then two, and so on, until the rival wins or, if none is given, any other.

        Of equally few changes, those in the first detectors are taken, and of those the most decisive.
        """
        budget = MOST_TRIED
        for count in range(1, len(options) + 1):
            tried, found = [*itertools.islice(_combinations(options, count), budget)], []
            for changes in tried:
                bids = self.bids(changed(sensed, changes))
                best = winner(bids)
                if (
                    best is not None
                    and rival in (None, best)
                    and (lead := _margin(bids, best, command)) > least
                ):
                    found.append(([self.senses.all[n].port for n in changes], -lead, changes))
            budget -= len(tried)
            if found or not budget:
                return min(found, key=lambda each: each[:2])[2] if found else {}
        return {}

    def _pare(self, sensed: Values, habit: int) -> Changes:
        """Where there is too much to try, put every sense at rest, and restore each that does not matter."""
        changes = {n: rest for n, rest in enumerate(self.senses.at_rest) if sensed[n] != rest}
        for place in reversed([*changes]):
            fewer = {n: value for n, value in changes.items() if n != place}
            if winner(self.bids(changed(sensed, fewer))) == habit:
                changes = fewer
        return changes

    # The words

    def _contrast(self, sensed: Values, changes: Changes, command: int) -> str:
        """Such as "front is very near. Were it clear, forward would win, 18.4 to 12.9."."""
        now, instead = (
            [self.senses.all[n].clause(values[n]) for n in changes]
            for values in (sensed, changed(sensed, changes))
        )
        states = {clause.state for clause in instead}
        supposing = f"If instead {_said(instead)}"
        if len(states) == 1 and all(clause.subject for clause in instead):
            supposing = f"Were {'it' if len(changes) == 1 else 'they'} {states.pop()}"
        outcome = self._lead(self.bids(changed(sensed, changes)), command, " would win")
        return f"{_said(now)}. {supposing}, {outcome}."

    def _lead(self, bids: Bids, command: int, verb: str = "") -> str:
        """The winner, and its bid beside a command's."""
        best = winner(bids) or 0
        high, low = bids[best] or 0, bids[command]
        if low is None:
            return f"{self.commands[best]}{verb}"
        digits = next((n for n in range(3, 6) if _figure(high, n) != _figure(low, n)), 3)
        return f"{self.commands[best]}{verb}, {_figure(high, digits)} to {_figure(low, digits)}"


def _combinations(options: dict[int, list[Value]], count: int) -> Iterator[Changes]:
    for places in itertools.combinations([n for n in options if options[n]], count):
        for values in itertools.product(*(options[n] for n in places)):
            yield dict(zip(places, values))


def _margin(bids: Bids, best: int, command: int) -> float:
    own = bids[command]
    return math.inf if own is None else (bids[best] or 0) - own


def doing(command: str) -> str:
    """A command as the start of a sentence: "Turns left", "Goes forward", or else "Chooses north"."""
    verb, space, rest = command.partition(" ")
    if verb in _VERBS:
        return f"{verb.capitalize()}s{space}{rest}"
    return f"{'Goes' if verb in ('forward', 'back', 'backward') else 'Chooses'} {command}"


def _said(clauses: list[Clause]) -> str:
    """Such as "front-left and front are near, and bumped"."""
    groups = [[*group] for _, group in itertools.groupby(clauses, lambda c: (c.state, bool(c.subject)))]
    phrases = [
        f"{_joined([clause.subject for clause in group])} are {group[0].state}"
        if group[1:]
        else str(group[0])
        for group in groups
    ]
    return ", and ".join(phrases) if len(phrases) < len(clauses) else _joined(phrases)


def _joined(phrases: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), phrases[-1])))


def _figure(value: float, digits: int) -> str:
    return f"{value:,.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}"
