"""Rules in words, short patterns, and rules that can never act."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.cfs.holland import notation as holland
from animat.cfs.layout import Clause, Field, Layout, Port, Real, accepts
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError

RANGES = (("00", "clear"), ("10", "near"), ("11", "very near"))
RING = Port("ring", "input", (Field("front", 2, RANGES), Field("front-left", 2, RANGES)))
BODY = Port("body", "input", (Field("bumped"),))
DRIVE = Port.for_commands("drive", ("forward", "turn left", "turn right"))
ROBOT = Layout.joining([RING, BODY], [DRIVE])
STEERED = Layout.joining(
    [BODY, Port("eye", "input", reals=(Real("front", 0, 1, "m"), Real("left", -1, 1, "m")))],
    [Port.for_commands("steer", ["ahead"], [Real("turn", -90, 90, "degrees")]), DRIVE],
)


def expanded(text, kind="holland", layout=ROBOT, **options):
    return parse_rules(text, **options).for_robot(kind, layout)


@pytest.mark.parametrize(
    ("words", "patterns"),
    [
        ("IF front is clear AND front-left is not very near THEN forward", "0000#0, 01#### / 110000"),
        ("if NOT bumped, then Turn  Left.", "00####, 010### / 110100"),
        ("12  IF front is near or very near THEN turn right", "001###, 01#### / 111000"),
        ("IF front is not clear AND front is not very near THEN forward", "0010##, 01#### / 110000"),
        ("Always forward", "00####, 01#### / 110000"),
        ("IF NOT (front is near AND front-left is near) THEN forward", "00####, 01####, ~001010 / 110000"),
        ("IF memory is 1# THEN remember 01", "00####, 01####, 101### / 100100"),
        ("IF front is near THEN remember the body message marked 001", "01####, 0010## / 10#001"),
        ("00 10 ##, 01 1 / 11 01", "0010##, 011### / 110100"),
        ("10 1 / 10 01", "101### / 100100"),
    ],
)
def test_the_robot_gives_words_and_short_patterns_their_bits(words, patterns):
    (rule,) = expanded(f"{words}  strength=20 ; mine").rules
    assert (rule.text, rule.figures, rule.comment) == (patterns, {"strength": "20"}, "mine")


def test_rules_with_fewer_conditions_are_filled_up():
    rules = expanded("01 1 / 11 01\nIF there is no internal message THEN forward").rules
    assert [rule.text for rule in rules] == [
        "011###, ######, ###### / 110100",
        "00####, 01####, ~10#### / 110000",
    ]


def posts(rule, messages):
    """What a rule offers, straight from the definition."""
    matches = [[m for m in messages if accepts(c.pattern, m)] for c in rule.conditions]
    if any(bool(found) == condition.negated for found, condition in zip(matches, rule.conditions)):
        return set()
    return {"".join(bit if a == "#" else a for a, bit in zip(rule.action, message)) for message in matches[0]}


def patterns(width):
    return st.text("01##", min_size=width, max_size=width)


@given(
    st.permutations([0, 1, 2]),
    st.tuples(patterns(4), patterns(1), patterns(4)),
    st.booleans(),
    st.sampled_from(["110000", "110100", "10####", "10#001", "101#0#", "100110"]),
)
def test_a_printed_sentence_reads_back_as_a_rule_that_acts_the_same(order, payloads, negate, action):
    conditions = [(ROBOT.tag(port) + payloads[port]).ljust(6, "#") for port in order]
    rule = holland.parse(f"{conditions[0]}, {conditions[1]}, {'~' * negate}{conditions[2]} / {action}")
    (read,) = expanded(holland.sentence(str(rule), ROBOT), strict=False).rules
    ring = [f"00{a}{b}" for (a, _), (b, _) in itertools.product(RANGES, RANGES)]
    for *messages, memory in itertools.product(
        ring, ["010000", "011000"], ["", "100000", "101011", "100101"]
    ):
        messages += [memory] * bool(memory)
        assert posts(holland.parse(read), messages) == posts(rule, messages)


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("IF frnt is clear THEN forward", 4, "senses no 'frnt'; did you mean 'front'"),
        ("IF front is clean THEN forward", 13, "front cannot be 'clean'; did you mean 'clear'"),
        ("IF bumped THEN fly", 16, "has no command 'fly'"),
        ("IF bumped forward", 11, "expected AND or THEN"),
        ("IF bumped OR front is near THEN forward", 11, "a rule for each alternative"),
        ("IF front is clear or very near THEN forward", 13, "without 'near'"),
        ("IF front is clear AND front is near THEN forward", 23, "can never match"),
        ("IF NOT (bumped AND front is near) THEN forward", 20, "about one detector"),
        ("IF bumped THEN forward 20", 24, "figures as name=value"),
        ("IF bumped THEN", 15, "the rule ends"),
        ("00 10 / 11 00", 1, "has 4 symbols"),
        ("00 01 ## / 11 00", 1, "can never match: front is never 01"),
        ("11 00 / 11 00", 1, "no message tagged 11"),
        ("01 1 1## / 11 00", 1, "padding after them is always 0"),
        ("01 1, 01 0 / 11 00", 1, "contradict"),
        ("01 1, ~00 #### / 11 00", 1, "always there"),
        ("01 1 / 00 0000", 1, "belongs to the ring detector"),
        ("01 1 / 11 11", 1, "drive has no command 11"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_at_its_place(text, column, cause):
    with pytest.raises(InputError, match=f"^rules:2:{column}: .*{cause}"):
        expanded(f"Always forward\n{text}")


def test_dead_rules_load_if_they_were_learned_or_are_accepted():
    assert expanded("0001## / 110000 origin=breeding").rules
    assert expanded("@format 1\n0001## / 110000 origin=file").rules
    assert expanded("0001## / 110000", strict=False).rules


def test_a_name_that_two_ports_share_is_given_its_port():
    twice = Layout.joining([RING, RING], [DRIVE])
    sentence = holland.halves("00####, 0110## / 110000", twice)
    assert (sentence.clauses, sentence.action) == ((Clause("ring 2 front", "near"),), "forward")
    assert expanded(sentence.text, layout=twice).rules[0].text == "00####, 0110## / 110000"
    with pytest.raises(InputError, match="senses no 'front'"):
        expanded("IF front is near THEN forward", layout=twice)


@pytest.mark.parametrize(
    ("layout", "text", "words"),
    [
        (ROBOT, "10##1 : 00 => -1", "If front is near and bumped, then forward predicts -1."),
        (ROBOT, "##### : 01=>943.2", "Always turn left predicts 943.2."),
        (
            STEERED,
            "# [#, 0.3] [-0.5, 0.25] : 01 [-30, 38] prediction=0",
            "If front is at most 0.3 m and left is -0.5 to 0.25 m, then turn left and turn -30 to 38 degrees "
            "predicts 0.",
        ),
    ],
)
def test_an_xcs_sentence_gives_the_prediction_and_reads_back(layout, text, words):
    file = expanded(text, "xcs", layout)
    assert file.notation.sentence(file.rules[0], layout).text == words
    assert expanded(words, "xcs", layout).rules == file.rules


@pytest.mark.parametrize(
    ("layout", "text", "cause"),
    [
        (ROBOT, "01### : 00", "front is never 01"),
        (ROBOT, "If memory is 1, then forward.", "XCS has no memory"),
        (ROBOT, "If bumped, then forward and turn left.", "already has a command"),
        (ROBOT, "##### : 00 => 1 prediction=2", "given twice"),
        (STEERED, "Always turn 30.", "drive has no command here"),
        (STEERED, "Always forward and turn 100.", "from -90 to 90"),
        (STEERED, "If front is at most 0.2 and front is at least 0.3, then forward.", "can never match"),
    ],
)
def test_an_xcs_rule_that_cannot_work_is_refused(layout, text, cause):
    with pytest.raises(InputError, match=f"^rules:1:.*{cause}"):
        expanded(text, "xcs", layout)
