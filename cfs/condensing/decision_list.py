"""Learn a decision list from examples. The first entry whose tests all pass makes the choice.

The list grows by the exception that puts most right, and each entry is searched for again as the others
change. Weights are whole numbers, so sums are exact and every machine finds the same list.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.bool_]

BEAM = 4  # conjunctions kept at each length, by each of three measures
MAX_TESTS = 24
SHORT = 32  # entries; a list grows past this only while it errs LENIENCE times as often as was asked
LENIENCE = 6


class Entry(NamedTuple):
    tests: tuple[int, ...]  # columns of `Problem.passes`
    choice: int


@dataclass(frozen=True)
class Problem:
    passes: Table  # [example, test]
    right: Table  # [example, choice]: more than one may be
    possible: Table  # [example, choice]: an entry is skipped where its choice cannot be made
    weights: NDArray[np.float64]

    def reach(self, entry: Entry) -> Table:
        reached: Table = self.passes[:, entry.tests].all(axis=1) & self.possible[:, entry.choice]
        return reached

    def errors(self, entries: list[Entry]) -> float:
        """The weight of the examples that a list gets wrong."""
        return _Search(self, entries).errors()


def fit(problem: Problem, agreement: float, limit: int, start: list[Entry] | None = None) -> list[Entry]:
    """The shortest list found that is right for this share of the weight, or else the best within `limit`."""
    always = np.flatnonzero(problem.possible.all(axis=0))
    default = Entry((), int(always[np.argmax(problem.weights @ problem.right[:, always])]))
    search, allowed = _Search(problem, start or [default]), (1 - agreement) * problem.weights.sum()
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

    def right_from(self, place: int) -> Table:
        """Which examples the entries from a place onwards would get right."""
        right = self.problem.right[:, self.entries[-1].choice]
        for entry, reached in zip(self.entries[place:][::-1], self.reached[place:][::-1]):
            right = reached & self.problem.right[:, entry.choice] | ~reached & right
        return right

    def errors(self) -> float:
        return float(self.problem.weights @ ~self.right_from(0))

    def gains(self, place: int, choice: int) -> NDArray[np.float64]:
        """What each example would gain if a new entry at this place reached it."""
        problem = self.problem
        undecided = problem.possible[:, choice] & ~np.any(self.reached[:place], axis=0)
        change = problem.right[:, choice].astype(float) - self.right_from(place)
        gains: NDArray[np.float64] = problem.weights * change * undecided
        return gains

    def insert(self, place: int, entry: Entry) -> None:
        self.entries.insert(place, entry)
        self.reached.insert(place, self.problem.reach(entry))

    def remove(self, place: int) -> tuple[Entry, float]:
        """Take an entry out, and give it with what it was worth."""
        entry, reached = self.entries.pop(place), self.reached.pop(place)
        return entry, float(self.gains(place, entry.choice) @ reached)

    def grow(self) -> bool:
        """Add the most useful entry at the top, the middle or the bottom. False if none helps."""
        last = len(self.entries) - 1
        found = [
            (*_best_conjunction(self.problem.passes, self.gains(place, choice)), place, choice)
            for place in sorted({0, last // 2, last})
            for choice in range(self.problem.right.shape[1])
        ]
        gain, tests, place, choice = max(found, key=lambda one: (one[0], -len(one[1])))
        if gain > 0:
            self.insert(place, Entry(tests, choice))
        return gain > 0

    def refine(self) -> None:
        """Search again for each entry, given all the others. One that is worth nothing goes."""
        for place in reversed(range(len(self.entries) - 1)):
            old, worth = self.remove(place)
            gain, tests = _best_conjunction(self.problem.passes, self.gains(place, old.choice), old.tests)
            if max(gain, worth) > 0:
                self.insert(place, Entry(tests, old.choice) if gain >= worth else old)

    def drop_weakest(self) -> None:
        worths = []
        for place in range(len(self.entries) - 1):
            entry, worth = self.remove(place)
            self.insert(place, entry)
            worths.append(worth)
        self.remove(int(np.argmin(worths)))


def _best_conjunction(
    passes: Table, gains: NDArray[np.float64], known: tuple[int, ...] = ()
) -> tuple[float, tuple[int, ...]]:
    """The tests whose examples gain most in all, by beam search from none and from near a known answer."""
    if not (gains > 0).any():
        return 0.0, known
    passes, gains = passes[gains != 0], gains[gains != 0]
    helps = gains > 0
    for_, against = passes[helps] * gains[helps, None], passes[~helps] * -gains[~helps, None]
    beam = sorted({(), known, *(tuple(test for test in known if test != gone) for gone in known)})
    best = max(((float(gains @ passes[:, tests].all(axis=1)), tests) for tests in beam), key=_merit)
    for _ in range(MAX_TESTS):
        reached = np.array([passes[:, tests].all(axis=1) for tests in beam])
        # [conjunction, one more test]
        gained, lost = reached[:, helps] @ for_, reached[:, ~helps] @ against
        # A test must rule something out, and leave enough to beat the best.
        useful = (lost < (reached[:, ~helps] @ -gains[~helps])[:, None]) & (gained > best[0])
        if not useful.any():
            break
        purity = gained / np.maximum(gained + lost, 1)
        longer: dict[tuple[int, ...], float] = {}
        for measure in (gained - lost, gained * purity, gained * np.square(np.square(purity))):
            for row, test in _leaders(measure, useful):
                longer[tuple(sorted((*beam[row], test)))] = float(gained[row, test] - lost[row, test])
        beam = list(longer)
        best = max([best, *((gain, tests) for tests, gain in longer.items())], key=_merit)
    return best


def _merit(found: tuple[float, tuple[int, ...]]) -> tuple[float, int]:
    return found[0], -len(found[1])


def _leaders(measure: NDArray[Any], useful: Table) -> list[tuple[int, int]]:
    places = np.flatnonzero(useful)
    leading = places[np.argsort(-measure.ravel()[places], kind="stable")[:BEAM]]
    return [divmod(int(place), measure.shape[1]) for place in leading]
