"""What is shown of rules, bids, payments and births, and changing rules by hand."""

from pathlib import Path

import pytest
from desks import ROOM, Desk
from hypothesis import given
from hypothesis import strategies as st

from animat.app.viewer.drawing.canvas import Canvas
from animat.app.viewer.drawing.text import adding_up, brief
from animat.app.viewer.learners.cycle import BID, BREED, PAY
from animat.app.viewer.panels.accounts import rounded_shares, rounded_terms
from animat.app.viewer.session.session import Session
from animat.cfs.layout import accepts
from animat.scenarios import Simulation, load

KINDS = pytest.mark.parametrize("kind", ["holland", "xcs"])


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def flows(overrides, first, count, source=ROOM):
    session = Session(Simulation(load(source, overrides)))
    session.seek(first)
    for _ in range(count):
        session.next_cycle()
        yield session.cycle.record, session.flow()


def symbols(words):
    return "".join(pattern.tag + pattern.bits for pattern in words.patterns)


def test_pools_hold_the_bids_of_the_record_and_their_rules_match_the_messages_above_them():
    for record, flow in flows({}, 1500, 20):
        assert {p.message.meaning: p.value for p in flow.pools} == pytest.approx(
            {p.meaning: p.bid for p in record.pools}
        )
        assert [p.message.meaning for p in flow.pools if p.chosen] == [record.decisions[0].chosen]
        top = max(record.matches, key=lambda match: match.bid)
        assert f"Rule {top.rule} bid the most, {brief(top.bid)}" in flow.captions[BID]
        for pattern in (
            pattern for pool in flow.pools for p in pool.partners for pattern in p.words.patterns
        ):
            message = flow.messages[pattern.port]
            assert pattern.tag == message.tag and accepts(pattern.bits, message.payload)


@pytest.mark.parametrize("overrides", [{}, {"controller.holland.memory": True}])
def test_both_columns_of_every_account_add_up_as_they_are_printed(overrides):
    accounts = [account for _, flow in flows(overrides, 20, 60) for account in flow.accounts]
    assert len(accounts) > 30
    for account in accounts:
        printed = sum(amount for _, amount in rounded_terms(account))
        assert sum(rounded_shares(account, 3)) == pytest.approx(printed, abs=1e-9)
        if account.size == len(account.shares):
            assert sum(share.amount for share in account.shares) == pytest.approx(account.total, abs=1e-9)


def test_a_payment_is_captioned_with_the_step_that_earned_it():
    session = Session(Simulation(load(ROOM)))
    session.seek(3000)
    step = session.collisions.steps[0][0]
    session.seek(step + 1)
    (account,) = session.flow().accounts
    assert account.terms[0] == (f"reward of step {step:,}", -100)
    assert f"step {step:,} are paid now: its reward of {brief(-100)}" in session.flow().captions[PAY]


def test_the_textbooks_payments_name_payer_and_payee_and_a_clause_is_said_once():
    (_, flow), *_ = flows({}, 2, 1, "chain")
    assert flow.transfers[0][:2] == (3, 2)
    conditions = [partner.words.condition for pool in flow.pools for partner in pool.partners]
    assert conditions and not any("memory, memory" in condition for condition in conditions)


def test_the_life_tax_is_told_from_the_bids_and_nothing_is_left_out():
    for record, flow in flows({}, 0, 30, "textbook"):
        assert sum(paid.amount for paid in flow.transfers) == pytest.approx(
            sum(p.amount for p in record.transfers)
        )
        bids = sum(paid.amount for paid in flow.transfers if isinstance(paid.payer, int))
        assert bids == pytest.approx(sum(offer.bid for offer in record.winners))
        assert flow.transfers[-1][:2] == ("all rules", "tax")


@given(st.lists(st.floats(-1000, 1000), min_size=1, max_size=12), st.integers(0, 4))
def test_rounded_amounts_keep_their_sum_and_stay_near(amounts, decimals):
    rounded, unit = adding_up(amounts, sum(amounts), decimals), 10**-decimals
    assert round(sum(rounded) / unit) == round(sum(amounts) * 10**decimals)
    assert all(abs(a - b) <= unit * 1.000001 for a, b in zip(amounts, rounded))


@KINDS
def test_a_child_is_its_parents_cut_at_the_crossover_but_for_the_marked_mutations(kind):
    overrides = {"controller.kind": kind} | (
        {"controller.holland.crossover": 0.7} if kind == "holland" else {}
    )
    births = [birth for _, flow in flows(overrides, 600, 250) for birth in flow.births if birth.parents]
    assert any(birth.crossover for birth in births) and any(birth.mutated for birth in births)
    for birth in births:
        parents, child = [symbols(words) for _, words in birth.parents], symbols(birth.words)
        inherited = [parents[sum(n >= cut for cut in birth.crossover) % 2][n] for n in range(len(child))]
        assert [n for n, symbol in enumerate(child) if symbol != inherited[n]] == [*birth.mutated]


def test_a_rule_that_is_removed_in_a_cycle_can_be_read_in_its_earlier_phases():
    session = Session(Simulation(load(ROOM)))
    session.seek(300)
    while not session.cycle.record.deaths:
        session.next_cycle()
    death, session.phase = session.cycle.record.deaths[0], BID
    rules = session.rules()
    assert rules.words(rules.slot(death.rule)).text == death.text


def test_with_memory_every_condition_has_its_own_column_even_if_it_has_no_tag():
    session = Session(Simulation(load("corridor")))
    session.seek(50)
    rules = session.rules()
    patterns = [rules.words(slot).patterns for slot in rules.ranked()]
    assert any("#" in pattern.tag for pair in patterns for pattern in pair)
    assert all({first.port, last.port} == {0, 1} for first, last in patterns)


def test_the_first_cycle_announces_the_rules_that_covering_made():
    ((record, flow),) = flows({}, 0, 1)
    assert f"Covering made rules {record.births[0].rule}, " in flow.captions[BREED]


def test_xcs_shows_its_prediction_array_and_action_set():
    ((record, flow),) = flows({"controller.kind": "xcs"}, 3000, 1, {"world": {"kind": "multiplexer"}})
    assert [pool.value for pool in flow.pools] == list(record.prediction_array)
    assert [pool.chosen for pool in flow.pools] == [n == record.action for n in range(2)]
    for pool in flow.pools:
        assert pool.partners and all((p.rule in record.action_set) == pool.chosen for p in pool.partners)
        fitness = sum(p.weight for p in pool.partners)
        assert sum(p.amount * p.weight for p in pool.partners) / fitness == pytest.approx(pool.value)
    assert sum(pool.size for pool in flow.pools) == len(record.match_set)


@KINDS
def test_a_learned_maze_points_to_the_food_with_bids_that_fall_away_from_it(kind):
    session = Session(
        Simulation(
            load({"world": {"kind": "maze", "grid": ["OOOOO", "O..FO", "O.OOO"]}}, {"controller.kind": kind})
        )
    )
    assert not session.picture.best_moves()
    session.seek(3000)
    best, maze = session.picture.best_moves(), session.simulation.world.maze
    assert all(
        maze.distances.get(maze.moves(cell)[move], 0) < maze.distances[cell]
        for cell, (move, _) in best.items()
    )
    assert len(best) == 3 and best[7][1] > max(best[6][1], best[11][1])


@KINDS
def test_no_condition_in_the_table_or_on_the_bus_is_cut_short(kind, monkeypatch):
    desk, cut, text = Desk(overrides={"controller.kind": kind}, steps=2000, size=(1256, 675)), [], Canvas.text

    def noting(canvas, words, *others, width=4000, **keys):
        cut.extend([words] * (canvas.measure(words, *others[1:2]) > width + 1))
        return (
            text(canvas, words, *others, width=width, **keys)
            if len(others) < 5
            else text(canvas, words, *others)
        )

    monkeypatch.setattr(Canvas, "text", noting)
    desk.press(*["down"] * 5)
    assert cut == []


@KINDS
def test_a_rule_is_added_edited_protected_and_switched_off_and_on(kind):
    desk = Desk(overrides={"controller.kind": kind}, steps=300)
    controller = desk.session.agent.controller

    def mine():
        return [rule for rule in controller.rules().rules if rule.flag("protected")]

    desk.push("Add")
    desk.answer("IF frunt is near THEN turn left")
    assert "'front'" in desk.notice and desk.lab.question
    desk.answer("IF front is near THEN turn left")
    number, rules = desk.session.selected, desk.session.rules()
    worth = rules.columns[desk.session.view.worth]
    assert worth[rules.slot(number)] == pytest.approx(worth[rules.ids >= 0].max(), rel=0.01)
    desk.push("Protect")
    desk.push("Edit")
    desk.answer("IF front is very near AND bumped THEN turn right")
    (rule,) = mine()
    words = desk.session.view.wording(rule.text)
    assert (rule.id, words.condition, words.action) == (number, "front is very near; bumped", "turn right")
    desk.push("Switch off")
    assert not mine()
    desk.push("Switch on")
    assert [each.text for each in mine()] == [rule.text] and "Switch on" not in desk.labels(
        desk.dashboard.rules
    )


def test_an_edited_rule_file_is_loaded_again_and_a_bad_line_is_named():
    desk = Desk(steps=300)
    desk.press("s")
    path, size = Path("scenario.rules"), desk.session.agent.controller.size
    path.write_text("; mine\nIF anything THEN fly\n")
    desk.press("u", "return")
    assert "scenario.rules:2" in desk.notice and desk.session.agent.controller.size == size
    path.write_text("IF anything THEN turn left\n")
    desk.press("return", "l", "down")
    assert desk.session.agent.controller.size == 1
    assert [pool.message.meaning for pool in desk.session.flow().pools] == ["turn left"]


def test_the_condensed_list_is_one_click_away_and_leaves_the_run_alone():
    desk = Desk(overrides={"steps": 4000}, steps=3000)  # at the run's end, the desk's Space would play on
    assert desk.playback.paused
    digest = desk.simulation.digest()
    desk.push("Condensed")
    desk.until(lambda: desk.dashboard.rules.condensed, frames=6000)
    assert 0 < desk.dashboard.rules.condensed[1].size < desk.session.rules().size / 3
    assert desk.simulation.digest() == digest
