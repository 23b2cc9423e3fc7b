"""Any kind of rule list as a table with sentences, for the terminal, the viewer and reports."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from animat.cfs.language.notation import Sentence
from animat.cfs.rulefile import Rule, RuleFile

_WEIGHTS = {"strength": "strength", "fitness": "FITN"}  # each figure's column


@dataclass(frozen=True)
class Row:
    id: int
    cells: tuple[str, ...]  # the rule's text, then its figures
    words: Sentence
    comment: str
    weight: Mapping[str, str]  # the figure that says how much it counts, if it has one

    @property
    def sentence(self) -> str:
        return self.words.text

    @property
    def in_words(self) -> Rule:
        return Rule(self.sentence, self.weight, self.comment)

    def value(self, column: int) -> float | str:
        """What to sort a column by."""
        cell = self.cells[column]
        return cell if column == 0 or cell[0].isalpha() else float(cell)


@dataclass(frozen=True)
class RuleTable:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


def rule_table(
    file: RuleFile, limit: int | None = None, counts: Mapping[str, Mapping[int, int]] | None = None
) -> RuleTable:
    """The rules that decide most come first. `counts` are more columns, by rule id, that set the order."""
    (file, notation), counts = file.for_display(), counts or {}

    def rank(row: tuple[Rule, tuple[str, ...]]) -> tuple[float, ...]:
        return *(column[row[0].id] for column in counts.values()), *notation.influence(row[0], file.layout)

    ranked = sorted(zip(file.rules, notation.cells(file.rules, file.layout)), key=rank, reverse=True)
    rows = (
        Row(
            rule.id,
            (*cells, *(str(column[rule.id]) for column in counts.values())),
            notation.sentence(rule, file.layout),
            rule.comment,
            {name: cells[notation.columns.index(c)] for name, c in _WEIGHTS.items() if c in notation.columns},
        )
        for rule, cells in ranked[:limit]
    )
    return RuleTable((*notation.columns, *counts), tuple(rows))


def leaders_by_action(file: RuleFile, limit: int) -> RuleTable:
    """The leading rules of each action in turn, so that the commonest action does not fill the table."""
    table, taken = rule_table(file), Counter[str]()
    turns = []
    for row in table.rows:
        taken[row.words.action] += 1
        turns.append((taken[row.words.action], row))
    return RuleTable(table.columns, tuple(row for _, row in sorted(turns, key=lambda turn: turn[0])[:limit]))
