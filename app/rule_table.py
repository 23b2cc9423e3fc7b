"""Either kind of rule list as a table with sentences, for the terminal, the viewer and reports."""

import dataclasses
from dataclasses import dataclass

from animat.cfs.holland.notation import sentence as holland_sentence
from animat.cfs.holland.rules import ORIGINS
from animat.cfs.holland.storage import read_entries
from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.figures import Figures
from animat.cfs.xcs.notation import parse, shape_of
from animat.cfs.xcs.notation import sentence as xcs_sentence
from animat.cfs.xcs.table import COLUMNS as WILSON_COLUMNS
from animat.cfs.xcs.table import wilson_table

HOLLAND_COLUMNS = ("rule", "strength", "uses", "age", "origin")


@dataclass(frozen=True)
class Row:
    id: int
    cells: tuple[str, ...]  # the rule's text, then its figures
    sentence: str
    comment: str

    def value(self, column: int) -> float | str:
        """What to sort a column by."""
        cell = self.cells[column]
        return cell if column == 0 or cell[0].isalpha() else float(cell)


@dataclass(frozen=True)
class RuleTable:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


def rule_table(file: RuleFile, limit: int | None = None) -> RuleTable:
    """The leading rules first: Holland's by strength, and XCS's by numerosity."""
    return _wilson(file, limit) if file.kind == "xcs" else _holland(file, limit)


def _holland(file: RuleFile, limit: int | None) -> RuleTable:
    entries = read_entries(file, file.layout.length if file.layout else None)
    rows = []
    for rule, entry in sorted(zip(file.rules, entries), key=lambda pair: -pair[1].strength)[:limit]:
        origin = ORIGINS[entry.origin] + ", protected" * entry.protected
        cells = (rule.text, f"{entry.strength:.5g}", str(entry.uses), str(entry.age), origin)
        rows.append(Row(rule.id, cells, holland_sentence(rule, file.layout), rule.comment))
    return RuleTable(HOLLAND_COLUMNS, tuple(rows))


def _wilson(file: RuleFile, limit: int | None) -> RuleTable:
    _check_shapes(file)
    rules = tuple(sorted(file.rules, key=lambda rule: -Figures.read(rule).numerosity)[:limit])
    lines = wilson_table(dataclasses.replace(file, rules=rules))
    rows = (
        Row(rule.id, cells, xcs_sentence(rule.text, file.layout), rule.comment)
        for rule, cells in zip(rules, lines)
    )
    return RuleTable(WILSON_COLUMNS, tuple(rows))


def _check_shapes(file: RuleFile) -> None:
    """Sentences would be wrong for a rule that does not fit the layout, or the other rules."""
    shapes = [parse(rule).shape() for rule in file.rules]
    inputs = file.layout.inputs if file.layout else ()
    sensed = shape_of(sum(port.width for port in inputs), sum(len(port.reals) for port in inputs))
    for rule, shape in zip(file.rules, shapes):
        if inputs and not shape.startswith(f"{sensed} :"):
            raise rule.refuse(f"the rule is '{shape}', but this robot senses {sensed}")
        if shape != shapes[0]:
            raise rule.refuse(f"the rule is '{shape}', but the first is '{shapes[0]}'")
