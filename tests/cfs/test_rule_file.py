"""What a rule file keeps: the meaning of its bits, and the comments of whoever wrote it."""

import pytest

from animat.cfs.rulefile import parse_rules, read_rules
from animat.files.errors import InputError
from animat.scenarios import Simulation, load, run

WRITTEN = """; Keeps off the walls.
;   By me.

IF front is clear THEN forward   strength=20 protected=yes ; the usual

; Otherwise:
00 ## ## ## 1# ## ## ## / 11 01  protected=yes
; The end.
"""


@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_other_thresholds_are_named_and_can_be_accepted(tmp_path, kind):
    run(load("avoid", {"steps": 200, "controller.kind": kind}), save_rules=tmp_path / "a.rules")
    keys = {"controller": {"kind": kind, "rules": tmp_path / "a.rules"}}
    Simulation(load("avoid", keys | {"robot.detectors.0.noise": 0.01}))
    keys |= {"robot.detectors.0.thresholds": [0.1, 0.02]}
    with pytest.raises(InputError, match=r"thresholds \[0.35, 0.12\], but this robot has \[0.1, 0.02\]"):
        Simulation(load("avoid", keys))
    assert Simulation(load("avoid", keys | {"controller.accept_differences": True})).agents[0].controller.size


def test_saving_over_a_written_file_keeps_its_comments_and_words(tmp_path):
    (path := tmp_path / "a.rules").write_text(WRITTEN)
    for _ in range(2):
        result = run(load("avoid", {"steps": 300, "controller.rules": path}), save_rules=path)
        lines = [line.split("  strength")[0].strip() for line in path.read_text().splitlines()]
        start = lines.index("; Keeps off the walls.")
        assert lines[start : start + 8] == [
            line.split("  strength")[0].split("  protected")[0].strip() for line in WRITTEN.splitlines()
        ]
        saved = read_rules(path).rules
        assert (len(saved), saved[0].comment) == (result.agents[0].rules, "the usual")


def test_a_written_rule_that_learning_removed_stays_as_a_comment():
    original = parse_rules("; First.\n01 / 10 ; gone\n; Second.\n11 / 10")
    text = str(parse_rules("00 / 11\n11 / 10 uses=3").with_comments_of(original))
    assert text.endswith("; First.\n; removed: 01 / 10   ; gone\n; Second.\n11 / 10   uses=3\n\n00 / 11\n")


def test_options_and_ports_read_back():
    rules = Simulation(load("xcs-steer")).agents[0].controller.rules()
    assert parse_rules(str(rules)) == rules
    assert (rules.options, repr(rules)) == ({"probes": "5"}, "<RuleFile: 0 xcs rules>")


def test_a_frame_has_numbers_and_sentences():
    pytest.importorskip("pandas")
    (row,) = parse_rules("1# : 0 => 2.5 numerosity=3 ; mine").to_frame().to_dict("records")
    assert (row["prediction"], row["numerosity"], row["comment"]) == (2.5, 3, "mine")
    assert row["sentence"] == "If the input is 1#, then action 0 predicts 2.5."
    assert list(parse_rules("IF wet THEN run").to_frame()["sentence"]) == ["IF wet THEN run"]
