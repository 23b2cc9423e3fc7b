import dataclasses

import pytest

from animat.app.rule_table import rule_table
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError

LAYOUT = Layout.joining(
    [Port("body", "input", (Field("bumped"),))], [Port.for_commands("drive", ["go", "turn"])]
)


def test_a_row_has_figures_a_sentence_and_the_comment():
    file = parse_rules("00 0 / 10 0  strength=9 protected=yes\n00 1 / 10 1  strength=20 uses=3 ; ouch")
    first, second = rule_table(dataclasses.replace(file, layout=LAYOUT)).rows
    assert (first.id, first.sentence, first.comment) == (2, "IF bumped THEN turn", "ouch")
    assert first.cells == ("001 / 101", "20", "3", "0", "file")
    assert [second.value(column) for column in (0, 1, 4)] == ["000 / 100", 9, "file, protected"]


def test_xcs_rules_lead_by_numerosity_and_keep_their_ids():
    table = rule_table(parse_rules("0# : 0 prediction=5\n11 : 1 numerosity=7\n1# : 0 numerosity=3"), limit=2)
    assert table.columns[1:] == ("PRED", "ERR", "FITN", "NUM", "GEN", "ASIZ", "EXPER", "TST", "USES")
    assert [(row.id, row.value(4), row.value(5)) for row in table.rows] == [(2, 7, 0), (3, 3, 0.5)]
    assert "1#" in table.rows[1].sentence


@pytest.mark.parametrize("text", ["01 / 10\n011 / 10", "01 : 1\n011 : 1"])
def test_a_bad_rule_names_its_line(text):
    with pytest.raises(InputError, match="rules:2:"):
        rule_table(parse_rules(text))


def test_xcs_rules_must_fit_the_layout():
    with pytest.raises(InputError, match="where '1 bit : 1 bit' is needed"):
        rule_table(dataclasses.replace(parse_rules("01 : 1"), layout=LAYOUT))


@pytest.mark.parametrize(
    "text",
    [
        "0# / 10 strength=900\n01 / 11 strength=5 uses=100\n00 / 10 strength=50 uses=2",
        "0# : 0 numerosity=9\n01 : 1 uses=100 fitness=0.5\n00 : 0 uses=100 fitness=0.1",
    ],
)
def test_the_rules_that_decide_most_lead_and_unused_ones_come_last(text):
    assert [row.id for row in rule_table(parse_rules(text)).rows] == [2, 3, 1]
