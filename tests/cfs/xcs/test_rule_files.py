import math

import numpy as np
import pytest
from xcs_helpers import figures, learner_of, multiplexer

from animat.cfs.layout import Field, Layout, Port, Real
from animat.cfs.rulefile import parse_rules
from animat.cfs.xcs.learner import Learner
from animat.cfs.xcs.text.notation import Parts, parse
from animat.cfs.xcs.text.sentences import halves
from animat.files.errors import InputError


def sentence(text, layout=None):
    return halves(text, layout).text


def test_the_notation_covers_intervals_and_real_actions():
    parts = parse("01_# 1 [.2,0.50], [ #, 3][#] :1 0[34]")
    assert parts == Parts("01#1", ((0.2, 0.5), (-math.inf, 3), (-math.inf, math.inf)), "10", ((34, 34),))
    assert str(parts) == "01#1 [0.2, 0.5] [#, 3] [#] : 10 [34]"


def test_sentences_use_the_layouts_names():
    eye = Port(
        "eye", "input", (Field("lit"), Field("wet")), (Real("front", 0, 1, "m"), Real("left", 0, 1, "m"))
    )
    steer = Port.for_commands("steer", ["forward"], [Real("turn", -90, 90, "degrees")])
    layout = Layout.joining([eye], [steer, Port.for_commands("horn", ["hush", "hoot"])])
    assert (
        sentence("0# [#, 0.3] [#] : 1 [30, 38]", layout)
        == "If not lit and front is at most 0.3 m, then hoot and turn 30 to 38 degrees."
    )
    assert sentence("#011 : 01") == "If the input is #011, then action 01."
    assert sentence("## [#] : [2]") == "Always amount 1 is 2."


@pytest.mark.parametrize("actions", [{"actions": 3}, {"amounts": [(-90, 90)]}])
def test_save_load_and_save_again_gives_the_same_text(actions):
    learner, random = Learner(6, readings=[(-3, 1e-2)], population=300, **actions), np.random.default_rng(0)
    for bits in multiplexer(2, 1500)[0]:
        learner.act([*bits, random.uniform(-3, 0)])
        learner.reward(random.random())
    text = str(learner.rules())
    numerosities = [rule.figures["numerosity"] for rule in learner.rules().rules]
    assert numerosities == sorted(numerosities, reverse=True)
    assert str(learner_of(text).rules()) == text
    learner.xcs.load(parse_rules(text))
    assert str(learner.rules()) == text


def test_loading_replaces_and_keeps_comments():
    learner = Learner(6, 2).fit(*multiplexer(2, 300))
    learner.xcs.load(parse_rules("000### : 0  Prediction = 7  Protected=YES ; mine\r\n"))
    (rule,) = learner.rules().rules
    assert (rule.figures["prediction"], rule.figures["protected"], rule.comment) == (7, "yes", "mine")
    assert learner.explain([1] * 6).match_set == ()


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("0x [0, 1] : 00", 2, "'x' is not one of"),
        ("011 [0, 1] : 00", 1, "'3 bits and 1 interval : 2 bits' where '2 bits and 1 interval : 2 bits'"),
        ("01 [0, 1] : 0", 12, "is needed"),
        ("01 [0, 1] : 11", 12, "no action 11"),
        ("01 [0, 1] : 0#", 14, "cannot hold '#'"),
        ("01 [1, 0] : 00", 4, "the lower first"),
        ("01 [nan, 1] : 00", 4, "each a number or #"),
        ("01 [0, 1, 2] : 00", 4, "each a number or #"),
        ("01 [0, 1 : 00", 4, "expected an interval"),
        ("01 [0, 1] / 00", 1, "with one ':'"),
        ("01 [0, 1] :", 12, "action is missing"),
        ("01 [#] : 00 fitnes=1", 13, "did you mean 'fitness'"),
        ("01 [#] : 00 fitness=-1", 13, "from 0"),
        ("01 [#] : 00 prediction=nan", 13, "should be a number"),
        ("01 [#] : 00 numerosity=1.5", 13, "whole number"),
        ("01 [#] : 00 protected=maybe", 13, "protected"),
    ],
)
def test_a_bad_rule_is_refused_at_its_place_and_nothing_is_lost(line, column, cause):
    learner = Learner(2, 3, readings=[(0, 1)], start="random", population=20)
    before = figures(learner)
    with pytest.raises(InputError, match=f"^my.rules:2:{column}: .*{cause}"):
        learner.xcs.load(parse_rules(f"## [#] : 00\n{line}", "my.rules"))
    assert figures(learner) == before


def test_files_that_do_not_fit_are_refused():
    learner = Learner(2, 2, population=10)
    for file, cause in [
        (parse_rules("01 : 1 numerosity=11"), "holds 11 rules"),
        (parse_rules("01, 10 / 11"), "holds holland rules"),
        (Learner(3, 2).rules(), "written for"),
    ]:
        with pytest.raises(InputError, match=cause):
            learner.xcs.load(file)
    with pytest.raises(InputError, match="amount 1 should be from 0 to 1"):
        Learner(1, amounts=[(0, 1)]).xcs.load(parse_rules("1 : [0.5, 2]"))


def test_a_header_with_a_negative_width_is_refused():
    with pytest.raises(InputError, match=r"rules:3: .*cannot have -2 bits"):
        parse_rules(str(Learner(2, 2).rules()).replace('"width": 2', '"width": -2'))
