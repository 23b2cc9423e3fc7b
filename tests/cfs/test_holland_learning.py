"""Discovery, freezing, saving and recording, on a bus with no world."""

import random
from collections import Counter

import pytest

from animat.cfs.bits.strings import pack
from animat.cfs.holland.notation import parse
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.layout import Field, Layout, Port, accepts
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.snapshot import restore, snapshot

VARIANTS = [
    {},
    {"preset": "textbook"},
    {"memory": True, "negation": 0.3, "caution": 2, "support": "best", "exploration": 0.1, "patience": 2},
    {"max_rules": 12, "conditions": 3, "suppliers": "messages", "mistakes": 5},
]


def build(widths=(4, 3), commands=(3,), seed=0, **settings):
    inputs = [Port(f"eye {n}", "input", (Field(f"sight {n}", width),)) for n, width in enumerate(widths)]
    outputs = [Port.for_commands(f"arm {n}", list("abcde"[:count])) for n, count in enumerate(commands)]
    bus = MessageList(Layout.joining(inputs, outputs))
    return HollandSettings.model_validate(settings).build(bus, Stream(seed, "test"))


def decide(system, *payloads):
    for row, payload in enumerate(payloads):
        system.bus.inputs[row] = pack(system.bus.layout.tag(row) + payload, system.bus.inputs.shape[1])
    system.decide()
    return system.output.commands.tolist()


def step(system, rng, scale=1):
    """Each arm should copy the last bit of its own eye, but command c is merely useless."""
    payloads = [f"{rng.getrandbits(8):0{width}b}"[-width:] for width in system.bus.input_widths.tolist()]
    commands = decide(system, *payloads)
    right = all(command == int(payload[-1]) for command, payload in zip(commands, payloads))
    system.learn(scale * (1 if right else 0 if 2 in commands else -1), rng.random() < 0.1, False)
    return right


def train(system, steps, seed=0, scale=1):
    rng = random.Random(seed)
    return [step(system, rng, scale) for _ in range(steps)]


def strengths(system):
    return {rule.id: rule.figures["strength"] for rule in system.rules().rules}


@pytest.mark.parametrize("scale", [0.001, 1, 1000])
def test_it_learns_at_any_scale_of_reward(scale):
    assert sum(train(build(discount=0), 1500, scale=scale)[-500:]) > 470


def test_it_learns_from_the_last_of_500_bits():
    assert sum(train(build((500,), (2,), discount=0), 1500)[-500:]) > 470


def test_it_learns_to_work_two_effectors():
    assert sum(train(build(commands=(2, 2), discount=0, places=32), 2000)[-500:]) > 440  # chance is 125


@pytest.mark.parametrize("settings", VARIANTS)
def test_the_record_accounts_for_every_change(settings):
    system, rng, seen = build(**settings), random.Random(0), Counter()
    system.recording = True
    for _ in range(60 if system.size else 150):
        expected = strengths(system)
        step(system, rng)
        record = system.record()
        expected |= {birth.rule: birth.strength for birth in record.births}
        for payment in record.payments:
            for rule, sign in ((payment.payer, -1), (payment.payee, 1)):
                if rule:
                    expected[rule] += sign * payment.amount
        for rule in record.active:
            expected[rule] += record.reward
        for death in record.deaths:
            del expected[death.rule]
        assert strengths(system) == pytest.approx(expected)
        assert system.size == len(expected) <= system.settings.max_rules
        assert record.decisions[0].chosen == "abc"[system.output.commands[0]]
        seen.update(births=len(record.births), deaths=len(record.deaths), payments=len(record.payments))
    assert seen["births"] and seen["payments"] and (seen["deaths"] or "preset" in settings)


@pytest.mark.parametrize("settings", VARIANTS)
def test_recording_changes_nothing(settings):
    quiet, watched = build(**settings), build(**settings)
    watched.recording = True
    assert train(quiet, 100) == train(watched, 100) and quiet.rules() == watched.rules()


@pytest.mark.parametrize("settings", VARIANTS)
def test_a_restored_copy_goes_on_identically(settings):
    system, copy = build(**settings), build(seed=1, **settings)
    train(system, 700)
    restore(copy, snapshot(system))
    assert train(system, 700, 1) == train(copy, 700, 1) and system.rules() == copy.rules()


@pytest.mark.parametrize("settings", VARIANTS)
def test_saved_rules_load_as_they_were_and_freeze(settings):
    system, other = build(**settings), build(seed=1, **settings)
    train(system, 1000)
    train(other, 50)
    text = str(system.rules())
    other.load(parse_rules(text))
    other.frozen = True
    train(other, 200)
    assert str(other.rules()) == text and other.size == system.size
    assert len({rule.text for rule in system.rules().rules}) == system.size  # no copies


def test_a_file_sets_the_shape_of_the_list_and_a_checkpoint_keeps_it():
    system, copy = build(max_rules=2), build(max_rules=2)
    system.load(parse_rules("00#### / 110000 ; mine\n001### / 110100\n000### / 111000"))
    restore(copy, snapshot(system))
    assert copy.rules() == system.rules() and copy.rules().rules[0].comment == "mine"
    assert (copy.size, copy.population.conditions) == (3, 1)


def test_rules_for_another_robot_are_refused():
    with pytest.raises(InputError, match="written for"):
        build((4, 2)).load(build().rules())
    with pytest.raises(InputError, match="messages here have 6"):
        build().load(parse_rules("00 / 11"))


def test_a_frozen_program_always_takes_the_best_supported_command():
    system = build()
    system.load(parse_rules("00111# / 110000\n001111 / 110100\n000### / 111000 strength=0\n000### / 111100"))
    system.frozen = True
    for payload, command in (("1110", 0), ("1111", 1), ("0000", 2)):  # 11 is no command, and is ignored
        assert {decide(system, payload)[0] for _ in range(50)} == {command}
    assert {decide(system, "1000")[0] for _ in range(50)} == {0, 1, 2}  # no winner


def test_the_effector_draws_by_sharpened_sums():
    system = build(sharpness=2, covering="never", breeding=0, bid_ratio=1e-6)
    system.load(parse_rules("00#### / 110000\n00#### / 110000\n00#### / 110100"))
    assert sum(decide(system)[0] for _ in range(3000)) / 3000 == pytest.approx(1 / 5, abs=0.025)


def test_a_bid_settles_at_the_discounted_payoff():
    system = build(covering="never", breeding=0, discount=0.75)
    system.load(parse_rules("000000 / 110000"))
    system.recording = True
    for _ in range(1000):
        decide(system)
        system.learn(2, False, False)
    assert system.record().matches[0].bid == pytest.approx(2 / (1 - 0.75))


def test_an_episodes_end_clears_messages_and_suppliers():
    system = build(covering="never", breeding=0)
    system.load(parse_rules("00#### / 10####"))
    system.recording = True
    for ended, messages in ((False, 3), (True, 2)):
        decide(system)
        system.learn(0, ended, False)
        decide(system)
        assert len(system.record().messages) == messages
        assert any(payment.payee for payment in system.record().payments) != ended


def test_learning_never_removes_a_protected_rule():
    system = build(max_rules=6)
    system.load(parse_rules("00###1 / 110000 protected=yes\n00###0 / 110100\n10#### / 110000 protected=yes"))
    train(system, 2000)
    assert [rule.id for rule in system.rules().rules if rule.id <= 3] == [1, 3]


def test_newborns_match_the_present_and_repeat_no_mistake():
    system, rng, mistakes, births = build(negation=0.3), random.Random(0), set(), Counter()
    system.recording = True

    def satisfied(birth, messages):
        conditions = parse(birth.text).conditions
        return all(any(accepts(c.pattern, bits) for bits in messages) != c.negated for c in conditions)

    for _ in range(400):
        step(system, rng)
        record = system.record()
        messages = tuple(message.bits for message in record.messages)
        for birth in record.births:
            command = int(parse(birth.text).action[2:4], 2)
            assert not any(satisfied(birth, seen) for seen, punished in mistakes if punished == command)
            assert satisfied(birth, messages)
            births[birth.origin] += 1
        if record.reward < 0:
            mistakes.add((messages, system.output.commands[0]))
    assert mistakes and births["covering"] and births["breeding"]


@pytest.mark.parametrize("settings", [{"memory": True, "negation": 0.2}, {"preset": "textbook"}])
def test_discovery_reaches_the_whole_language(settings):
    system = build(**settings)
    train(system, 2000)
    used = [parse(rule.text) for rule in system.rules().rules if rule.figures["uses"]]
    assert any(condition.negated for rule in used for condition in rule.conditions)
    assert any(rule.action.startswith("10") and "#" in rule.action for rule in used)
    assert any(condition.pattern.startswith("10") for rule in used for condition in rule.conditions)


def test_a_preset_fills_only_the_keys_not_given():
    settings = HollandSettings.model_validate({"preset": "Textbook", "sharpness": 3})
    assert (settings.sharpness, settings.suppliers, settings.mistakes) == (3, "messages", 0)
    assert build(preset="textbook").size > 380 and build().size == 0  # copies are left out


def test_settings_change_during_a_run_unless_they_are_fixed():
    system = build()
    train(system, 100)
    system.configure(HollandSettings(covering="never", breeding=0))
    newest = max(strengths(system))
    train(system, 300)
    assert max(strengths(system)) <= newest
    with pytest.raises(InputError, match="places is fixed"):
        system.configure(HollandSettings(places=9))


@pytest.mark.parametrize("reward", [float("nan"), float("inf")])
def test_a_reward_must_be_finite(reward):
    with pytest.raises(InputError, match="reward"):
        build().learn(reward, False, False)


def test_huge_rewards_cannot_overflow():
    system = build()
    train(system, 2000, scale=1e308)
    assert system.size and all(abs(strength) <= 1e100 for strength in strengths(system).values())


def test_no_rule_is_born_within_the_margin_of_a_punishment():
    def offered(margin, payload):
        system = build((16,), (1,), margin=margin, breeding=0)
        decide(system, "0" * 16)
        system.learn(-1, True, False)
        decide(system, payload.ljust(16, "0"))
        return system.size

    assert (offered(0, "11"), offered(2, "11"), offered(2, "111")) == (1, 0, 1)


def test_an_untried_rule_shares_the_blame_and_a_proven_one_does_not():
    system = build(covering="never", breeding=0, places=1)
    lines = ["110000 strength=1e9 uses=99", "110000 uses=29", "110000 uses=30", "110100"]
    system.load(parse_rules("\n".join(f"00#### / {line}" for line in lines)))
    decide(system)
    system.learn(-1, False, False)
    assert list(strengths(system)) == [1, 3, 4]


def test_a_rule_that_starves_the_system_loses_its_hold():
    def commands(patience):
        system = build(covering="never", breeding=0, patience=patience)
        system.load(parse_rules("00#### / 110000 strength=100\n00#### / 110100"))
        for _ in range(60):
            (command,) = decide(system)
            system.learn(command, False, False)
            yield command

    assert not any(commands(0)) and list(commands(24)).index(1) > 24


@pytest.mark.parametrize(("uses", "commands"), [(0, {0}), (5, {0, 1})])
def test_starving_frozen_rules_try_their_other_offers_unless_they_are_a_program(uses, commands):
    system = build()
    system.load(parse_rules(f"00#### / 110000 strength=100 uses={uses}\n00#### / 110100 uses={uses}"))
    system.frozen, chosen = True, []
    for _ in range(60):
        chosen += decide(system)
        system.learn(0, False, False)
    assert (set(chosen[:25]), set(chosen[25:])) == ({0}, commands)


def test_one_bit_of_a_small_detector_is_beyond_the_margin():
    system = build((16, 1), (1,), margin=2, breeding=0)
    decide(system, "0" * 16, "1")
    system.learn(-1, True, False)
    decide(system, "0" * 16, "0")
    assert system.size == 1
