"""What is on the blackboard: the rules, what was typed for each cycle, and the page on show."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from animat.app.stepping import read_number
from animat.app.viewer.blackboard.sheets import HollandSheets, Sheet, Turn, XcsSheets
from animat.app.viewer.session.dialogue import Dialogue
from animat.app.viewer.session.saving import new_path
from animat.cfs.holland.machine import CAPACITY
from animat.cfs.language.rule import parse_rule
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError, Place

MOST_CYCLES, MOST_FIGURES = 2000, 200_000  # each cycle keeps every rule, so a long list has fewer
LEAST_POPULATION = 20


class Board(Dialogue):
    """Every change runs all the cycles again from the first, so going back and changing things is exact."""

    def __init__(self, rules: RuleFile, name: str, seed: int) -> None:
        super().__init__()
        self.name, self.seed, self.cycle, self.page = name, seed, 0, 0
        self.unsaved = self.closed = False
        self.is_xcs, copies = rules.kind == "xcs", sum(rule.number("numerosity", 1) for rule in rules.rules)
        self._run(rules, [Turn()], max(int(copies), LEAST_POPULATION) if self.is_xcs else CAPACITY)
        self.say("Press M to type messages, and Right to go on. Point at a button to see what it does.")

    def _run(self, rules: RuleFile, turns: Sequence[Turn], room: int) -> None:
        """If anything is refused, the board stays as it was."""
        _check_length(len(turns), max(len(rules.rules), room * self.is_xcs))
        runner = XcsSheets(rules, room, self.seed) if self.is_xcs else HollandSheets(rules, room, self.seed)
        self.sheets = [runner.take(turn) for turn in turns]
        self.rules, self.turns, self.room, self.runner = rules, [*turns], room, runner
        self._episode: list[Turn] = []  # what `repeat` repeats

    @property
    def sheet(self) -> Sheet:
        return self.sheets[self.cycle]

    # Stepping

    def turn_pages(self, pages: int) -> None:
        """Past the last cycle comes a new one. XCS meets the same problem again."""
        length = len(self.sheet.pages)
        cycle, page = divmod(max(0, self.cycle * length + self.page + pages), length)
        if cycle == len(self.turns):
            self._add([self.turns[-1] if self.is_xcs else Turn()])
        self.cycle, self.page = cycle, page

    def repeat(self) -> None:
        """Go through the cycles that were typed once more, to see credit work its way back."""
        self._episode = self._episode or self.turns[:]
        self._add(self._episode)
        self.cycle = len(self.turns) - 1

    def _add(self, turns: Sequence[Turn]) -> None:
        _check_length(len(self.turns) + len(turns), len(self.sheet.rules))
        for turn in turns:
            self.sheets.append(self.runner.take(turn))
            self.turns.append(turn)

    def wipe(self) -> None:
        self._run(self.rules, [Turn()], self.room)
        self.cycle = self.page = 0

    # Typing

    def ask_for_messages(self) -> None:
        def answer(typed: str) -> None:
            self._retype(messages=tuple(filter(None, map(str.strip, typed.split(",")))))
            self.page = 0

        self.ask(self.runner.question, ", ".join(self.turns[self.cycle].messages), answer)

    def ask_for_reward(self) -> None:
        def answer(typed: str) -> None:
            self._retype(reward=read_number(typed or "0"))
            self.page = 2

        self.ask("This cycle's reward", "", answer)

    def _retype(self, **typed: Any) -> None:
        turns = [*self.turns]
        turns[self.cycle] = dataclasses.replace(turns[self.cycle], **typed)
        self._run(self.rules, turns, self.room)

    def ask_for_room(self) -> None:
        def answer(typed: str) -> None:
            self._run(self.rules, self.turns, math.floor(read_number(typed)))

        self.ask(self.runner.room_name.capitalize(), "", answer)

    def ask_for_rule(self, number: int = 0) -> None:
        """Retype the file's rule with this number, or add one. It then holds from the first cycle."""
        rules = [*self.rules.rules]
        if number > len(rules):
            raise InputError(f"rule {number} was discovered on the way; only the file's rules can be retyped")
        place = number - 1 if number else len(rules)

        def answer(line: str) -> None:
            typed = [parse_rule(line, place=Place("rule", 1))] if line.strip() else []
            kept = [*rules[:place], *typed, *rules[place + 1 :]]
            numbered = tuple(dataclasses.replace(rule, id=n) for n, rule in enumerate(kept, 1))
            self._run(dataclasses.replace(self.rules, rules=numbered), self.turns, self.room)
            self.unsaved = True

        self.ask(
            f"Rule {number} (nothing removes it)" if number else "New rule",
            str(rules[place]) if number else "",
            answer,
        )

    # Leaving

    def save(self) -> None:
        path = new_path(f"{self.name}-edited", ".rules")
        self.rules.save(path)
        self.unsaved = False
        self.say(f"Saved {path}.")

    def close(self) -> None:
        def answer(choice: str) -> None:
            if choice == "yes":
                self.save()
            self.closed, self.unsaved = True, False

        if self.unsaved and not self.question:
            self.ask("Your rules are not saved. Save them in a new file first?", None, answer)
        else:
            self.closed = True


def _check_length(cycles: int, rules: int) -> None:
    if cycles > (most := max(1, min(MOST_CYCLES, MOST_FIGURES // max(rules, 1)))):
        raise InputError(f"the blackboard holds at most {most:,} cycles of so many rules; Wipe starts again")
