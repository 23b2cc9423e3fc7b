import pytest

from animat.cfs.holland.machine import Machine
from animat.cfs.holland.notation import Classifier, Condition, parse, sentence
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError

LAYOUT = Layout.joining(
    [
        Port("ring", "input", (Field("front", 2, (("00", "clear"), ("10", "near"), ("11", "very near"))),)),
        Port("body", "input", (Field("bumped"),)),
    ],
    [Port.for_commands("drive", ("forward", "turn left", "turn right"))],
)


def test_spaces_and_underscores_only_group():
    rule = parse("11 #_#,~ 110#/00_##")
    assert rule == Classifier((Condition("11##"), Condition("110#", True)), "00##")
    assert str(rule) == "11##, ~110# / 00##"


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("11, 1x / 00", "1:6", "'x' is not one of"),
        ("11 / 00\n  11 / 000", "2:8", "has 3 symbols"),
        ("11, 1 / 00", "1:5", "has 1 symbols"),
        ("~11 / 00", "1:1", "first condition"),
        ("11, 00", "1:7", "no '/'"),
        ("11, / 00", "1:5", "condition is missing"),
        ("11 /", "1:5", "action is missing"),
        ("11 / 00 / 11", "1:9", "'/' is not one of"),
        ("11 / 00\n11, 11 / 00", "2:1", "the first has 1"),
        ("11 / 00 strenght=1", "1:9", "did you mean 'strength'"),
        ("11 / 00 strength=nan", "1:9", "should be a number"),
        ("11 / 00 protected=perhaps", "1:9", "protected"),
        (f"{'1' * 513} / 0", "1:1", "limit is 512"),
    ],
)
def test_a_mistake_gives_its_line_and_column(text, place, cause):
    with pytest.raises(InputError, match=f"^rules:{place}: .*{cause}"):
        Machine(parse_rules(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0000, 010# / 1100", "IF front is clear AND not bumped THEN forward"),
        ("00##, 01## / 1101", "IF anything THEN turn left"),
        ("0011, ~011# / 1110", "IF front is very near AND NOT (bumped) THEN turn right"),
        ("00##, ~10## / 10##", "IF there is no internal message THEN remember the ring message"),
        ("1001, 01## / 11##", "IF memory is 01 THEN post ## to drive from the internal message"),
    ],
)
def test_sentences(text, words):
    assert sentence(text, LAYOUT) == words


def test_a_sentence_needs_no_layout():
    assert sentence("1#, ~00 / 0#") == "IF a message matches 1# AND no message matches 00 THEN post 0#"
