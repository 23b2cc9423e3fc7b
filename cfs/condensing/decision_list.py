"""Learn a decision list from examples. The first entry whose tests all pass makes the choice.

The list grows by the exception that puts most right, and each entry is searched for again as the others
change. Weights are whole numbers, so sums are exact and every machine finds the same list.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from animat.cfs.condensing.beam import Beam
from animat.jit.bits import WORD

Table = NDArray[np.bool_]

SHORT = 32  # entries; a list grows past this only while it errs LENIENCE times as often as was asked
LENIENCE = 6


class Entry(NamedTuple):
    tests: tuple[int, ...]
    choice: int


class Problem:
    """A set of examples is a Python integer, with a bit for each.

    An example appears once for each binary digit of its weight, and those of one digit fill whole words.
    Weighing a set is then counting bits.
    """

    def __init__(self, passes: Table, right: Table, possible: Table, weights: NDArray[np.float64]) -> None:
        """Each table has a row for each example. More than one choice may be right, or be impossible."""
        whole, self.total = weights.astype(np.int64), float(weights.sum())
        digits = [np.flatnonzero(whole >> digit & 1) for digit in range(int(whole.max()).bit_length())]
        digits = [np.pad(rows, (0, -len(rows) % WORD), constant_values=-1) for rows in digits]
        rows, words = np.concatenate(digits), [len(rows) // WORD for rows in digits]

        def packed(table: Table) -> NDArray[np.int64]:
            bits = np.packbits(table.T[:, rows] & (rows >= 0), axis=1, bitorder="little")
            return np.ascontiguousarray(bits).view(np.int64)

        self.beam = Beam(packed(passes), np.repeat(1 << np.arange(len(words)), words))
        self.passes, self.right, self.possible, (self.examples,) = (
            [int.from_bytes(column.tobytes(), "little") for column in columns]
            for columns in (self.beam.passes, packed(right), packed(possible), packed(whole[:, None] > 0))
        )
        starts = np.cumsum([0, *words]).tolist()
        self._digits = [(1 << WORD * count) - 1 << WORD * start for count, start in zip(words, starts)]

    def weight(self, examples: int) -> int:
        return sum((examples & mask).bit_count() << digit for digit, mask in enumerate(self._digits))

    def reach(self, entry: Entry) -> int:
        """An entry is skipped where its choice cannot be made."""
        reached = self.possible[entry.choice]
        for test in entry.tests:
            reached &= self.passes[test]
        return reached

    def errors(self, entries: list[Entry]) -> int:
        """The weight of the examples that a list gets wrong."""
        return _Search(self, entries).errors()

    def best_conjunction(
        self, helps: int, harms: int, known: tuple[int, ...] = ()
    ) -> tuple[int, tuple[int, ...]]:
        """The tests whose examples gain most in all, searched for from none and from near a known answer."""
        if not helps:
            return 0, known
        for array, examples in ((self.beam.helps, helps), (self.beam.harms, harms)):
            array[:] = np.frombuffer(examples.to_bytes(array.nbytes, "little"), np.int64)
        return self.beam.best(
            list(dict.fromkeys([known, *(known[:n] + known[n + 1 :] for n in range(len(known))), ()]))
        )


def fit(problem: Problem, agreement: float, limit: int, start: list[Entry] | None = None) -> list[Entry]:
    """The shortest list found that is right for this share of the weight, or else the best within `limit`."""
    always = [choice for choice, possible in enumerate(problem.possible) if possible == problem.examples]
    default = Entry((), max(always, key=lambda choice: problem.weight(problem.right[choice])))
    search, allowed = _Search(problem, start or [default]), (1 - agreement) * problem.total
    search.refine()
    while len(search.entries) < limit and search.errors() > allowed * _lenience(len(search.entries)):
        if not search.grow():
            break
        if len(search.entries) % 4 == 0:
            search.refine()
    search.refine()
    while len(search.entries) > 1:
        shorter = _Search(problem, search.entries)
        shorter.drop_weakest()
        shorter.refine()
        if shorter.errors() > max(allowed * _lenience(len(shorter.entries)), search.errors()):
            break
        search = shorter
    return search.entries


def _lenience(entries: int) -> int:
    return LENIENCE if entries >= SHORT else 1


class _Search:
    """A list under improvement. Its last entry, the default, has no tests and stays."""

    def __init__(self, problem: Problem, entries: list[Entry]) -> None:
        self.problem, self.entries = problem, list(entries)
        self.reached = [problem.reach(entry) for entry in entries]

    def right_from(self, place: int, right_after: int) -> int:
        """Which examples an entry and those after it would get right, given which those after it would."""
        changed = right_after ^ self.problem.right[self.entries[place].choice]
        return right_after ^ self.reached[place] & changed

    def rights(self) -> list[int]:
        """For each place, which examples the entries from there on would get right."""
        rights = [0]
        for place in reversed(range(len(self.entries))):
            rights.append(self.right_from(place, rights[-1]))
        return rights[::-1]

    def undecided(self) -> list[int]:
        """For each place, which examples no entry before it reaches."""
        left = [self.problem.examples]
        for reached in self.reached:
            left.append(left[-1] ^ left[-1] & reached)
        return left

    def errors(self) -> int:
        return self.problem.weight(self.problem.examples ^ self.rights()[0])

    def stakes(self, choice: int, examples: int, right_after: int) -> tuple[int, int]:
        """Which of some examples a choice would put right, and which it would put wrong."""
        changed = examples & self.problem.possible[choice] & (self.problem.right[choice] ^ right_after)
        return changed ^ changed & right_after, changed & right_after

    def grow(self) -> bool:
        """Add the most useful entry at the top, the middle or the bottom. False if none helps."""
        problem, last, rights, undecided = (
            self.problem,
            len(self.entries) - 1,
            self.rights(),
            self.undecided(),
        )
        found = [
            (*problem.best_conjunction(*self.stakes(choice, undecided[place], rights[place])), place, choice)
            for place in sorted({0, last // 2, last})
            for choice in range(len(problem.right))
        ]
        gain, tests, place, choice = max(found, key=lambda one: (one[0], -len(one[1])))
        if gain > 0:
            self.entries.insert(place, Entry(tests, choice))
            self.reached.insert(place, problem.reach(self.entries[place]))
        return gain > 0

    def refine(self) -> None:
        """Search again for each entry, given all the others. One that is worth nothing goes."""
        problem, undecided, right = self.problem, self.undecided(), self.right_from(-1, 0)
        for place in reversed(range(len(self.entries) - 1)):
            known, choice = self.entries[place]
            gain, tests = problem.best_conjunction(*self.stakes(choice, undecided[place], right), known)
            if gain > 0:
                self.entries[place] = Entry(tests, choice)
                self.reached[place] = problem.reach(self.entries[place])
                right = self.right_from(place, right)
            else:
                del self.entries[place], self.reached[place]

    def drop_weakest(self) -> None:
        worths = []
        for entry, reached, left, right in zip(
            self.entries[:-1], self.reached, self.undecided(), self.rights()[1:]
        ):
            helped, harmed = map(self.problem.weight, self.stakes(entry.choice, left & reached, right))
            worths.append(helped - harmed)
        weakest = int(np.argmin(worths))
        del self.entries[weakest], self.reached[weakest]
