"""`animat step`, `animat rules` and `animat layout`."""

import json

import pytest
from typer.testing import CliRunner

from animat.app.cli import app
from animat.files.errors import InputError
from animat.scenarios import load, run

LECTURE = "11##, ~110# / 00##\n#1##, ~110# / ###0\n1###, ~1110 / 0##0  ; [red]not markup[/red] :smile:\n"
WILSON = """
#011:01 prediction=43 fitness=99
11##:00 prediction=32 fitness=9
#0##:11 prediction=14 fitness=52
001#:01 prediction=27 fitness=3
#0#1:11 prediction=18 fitness=92 numerosity=1
1#01:10 prediction=24 fitness=15 numerosity=4
"""
MESSAGES = ("--messages", "0101,1010,1111")


def animat(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in words else result.stdout


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "a.rules").write_text(text)
        return tmp_path / "a.rules"

    return save


def test_the_lectures_cycle_posts_five_messages_and_they_are_read_next(saved):
    first, second = animat("step", saved(LECTURE), *MESSAGES, "--cycles", 2, "--json")["cycles"]
    assert sorted(first["posted"]) == ["0010", "0011", "0100", "0110", "1110"]
    assert [message["bits"] for message in second["messages"]] == first["posted"]


def test_the_auction_follows_the_capacity_and_the_seed(saved):
    def posted(seed):
        words = ("--capacity", 2, "--seed", seed, "--json")
        return tuple(animat("step", saved(LECTURE), *MESSAGES, *words)["cycles"][0]["posted"])

    outcomes = [posted(seed) for seed in (*range(6), 0)]
    assert {len(outcome) for outcome in outcomes} == {2}
    assert outcomes[0] == outcomes[-1]
    assert len(set(outcomes)) > 1


def test_the_brigade_is_shown_with_its_numbers(saved):
    words = ("step", saved("00 / 01\n01 / 10"), "--messages", "00", "--reward", "2=5")
    assert [cycle["strengths"] for cycle in animat(*words, "--json")["cycles"]] == [[9, 10], [10, 14]]
    text = animat(*words)
    assert all(part in text for part in ("Cycle 2", "bid 1", "rule 2 pays 1 to rule 1", "5 to rule 2"))


def test_later_messages_can_be_posted(saved):
    cycles = animat("step", saved("0# / 1#"), "--post", "3=00, 01", "--json")["cycles"]
    assert [cycle["posted"] for cycle in cycles] == [[], [], ["10", "11"]]


def test_wilsons_example(saved):
    first, second = animat("step", saved(WILSON), "--messages", "0011,0110", "--json")["cycles"]
    assert first["prediction_array"] == pytest.approx([None, 42.5, None, 16.6], abs=0.05)
    assert (first["match_set"], first["action_set"], first["posted"]) == ([1, 3, 4, 5], [1, 4], ["01"])
    assert (second["match_set"], second["posted"]) == ([], [])
    assert "01  42.5" in animat("step", saved(WILSON), "--messages", "0011")


def test_a_reward_moves_only_the_action_set(saved):
    cycles = animat("step", saved(WILSON), "--messages", "0011", "--reward", "1=0", "--cycles", 2, "--json")
    assert cycles["cycles"][1]["prediction_array"] == pytest.approx([None, 0, None, 16.6], abs=0.05)


def test_intervals_take_readings(saved):
    file = saved("[0, 0.5] : 0 prediction=1\n[0.5, 1] : 1 prediction=1")
    assert animat("step", file, "--readings", "0.7", "--json")["cycles"][0]["posted"] == ["1"]


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("01 / 10\n0x / 10", (), r"a.rules:2:2: 'x' is not one of"),
        (LECTURE, ("--messages", "01"), "has 2 bits; these rules read 4"),
        (LECTURE, ("--reward", "5"), "--reward: '5' should begin with a cycle"),
        (LECTURE, ("--reward", "3=1", "--cycles", 2), "from 1 to 2"),
        (LECTURE, ("--reward", "1=nan"), "not a finite number"),
        (LECTURE, ("--capacity", 0), "capacity"),
        (LECTURE, ("--readings", "1"), "only bits"),
        (WILSON, (), "--messages: these rules read 4 bits"),
        (WILSON, ("--messages", "0011", "--readings", "1"), "read 0 reals, not 1"),
        (WILSON, ("--post", "1=0011"), "no message list"),
    ],
)
def test_mistakes_are_named(saved, text, words, message):
    with pytest.raises(InputError, match=message):
        animat("step", saved(text), *words)


def test_rules_are_shown_as_typed(saved):
    assert "THEN post 0##0   strength=10   ; [red]not markup[/red] :smile:" in animat("rules", saved(LECTURE))
    heading, leader = animat("rules", saved(WILSON), "--top", 1).splitlines()[:2]
    assert heading.split() == ["RULE", "PRED", "ERR", "FITN", "NUM", "GEN", "ASIZ", "EXPER", "TST", "USES"]
    assert leader.split()[:5] == ["6", "1#01", ":", "10", "24"]


@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_learned_rules_are_listed_in_words_and_step(tmp_path, kind):
    result = run(load("avoid", {"steps": 300, "controller.kind": kind}), save_rules=tmp_path / "a.rules")
    rules = animat("rules", tmp_path / "a.rules", "--json")["rules"]
    assert len(rules) == result.agents[0].rules
    assert any("front is" in rule["sentence"] for rule in rules)
    messages = "0" * 18 if kind == "xcs" else f"{'0' * 16},01{'0' * 14}"
    assert animat("step", tmp_path / "a.rules", "--messages", messages, "--json")["cycles"][0]["posted"]


def test_a_scenario_lends_its_names_to_bare_rules(saved):
    file = saved("00 1### / 10 0100")
    assert "IF left is blocked THEN right" in animat("rules", file, "--scenario", "compass")
    with pytest.raises(InputError, match="messages here have 16"):
        animat("rules", file, "--scenario", "avoid")


def test_the_layout_places_every_field():
    lines = [" ".join(line.split()) for line in animat("layout", "avoid").splitlines()]
    assert "00 ......xx...... front 00 clear, 10 near, 11 very near" in lines
    assert "a real front 0 to 1 m" in " ".join(
        animat("layout", "avoid", "--set", "robot.detectors.0.raw=true").split()
    )
    (robot,) = animat("layout", "avoid", "--json")["robots"]
    tags = {port["name"]: port["tag"] for port in robot["ports"]}
    assert (robot["length"], tags) == (16, {"ring": "00", "body": "01", "internal": "10", "drive": "11"})


def test_a_library_program_is_found_by_name_unless_a_file_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ("step", "counter", "--messages", "00111", "--json")
    assert animat(*words)["cycles"][0]["posted"] == ["01000"]
    (tmp_path / "counter").write_text("##### / 11111")
    assert animat(*words)["cycles"][0]["posted"] == ["11111"]


def test_a_scenario_shows_how_often_frozen_rules_fire(saved):
    file = saved(
        "IF front is 01 THEN turn right strength=99\nAlways turn left\nIF front is clear THEN forward"
    )
    rules = animat("rules", file, "--scenario", "avoid", "--steps", 500, "--json")["rules"]
    assert (rules[-1]["id"], rules[-1]["fired"], sum(rule["decided"] for rule in rules)) == (1, 0, 500)
    assert "Always turn left" in animat("rules", file)


def test_presets_are_listed():
    assert animat("presets", "arena", "--json")["xcs"]["arena"]["mistakes"] == 512
    assert "controller.xcs.preset=maze" in animat("presets")
