"""Run rules on typed messages and rewards, and write out each cycle as a lecturer would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from animat.app.stepping import read_problem
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.learners.flow import Transfer
from animat.app.viewer.learners.holland import transfers_of
from animat.app.viewer.learners.rule_list import rule_list_of
from animat.app.viewer.learners.wording import GONE
from animat.app.viewer.learners.xcs import cause_of
from animat.cfs.holland.machine import Machine
from animat.cfs.holland.notation import parse
from animat.cfs.holland.records.record import HollandRecord
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.layout import accepts
from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.learner import Learner
from animat.cfs.xcs.reinforcement import accuracy
from animat.cfs.xcs.text.notation import parse as parse_xcs

TIMES = "\N{MULTIPLICATION SIGN}"
MOST_CHANCES = 64  # offers in an auction whose chances are worked out


@dataclass(frozen=True)
class Turn:
    """What the user typed for one cycle."""

    messages: tuple[str, ...] = ()
    reward: float = 0.0


@dataclass
class Page:
    """One phase of a cycle."""

    phase: str
    columns: dict[str, dict[int, str]]  # of the table of rules: by heading, and then by rule
    workings: list[str]
    transfers: list[Transfer] = field(default_factory=list)


@dataclass
class Sheet:
    """One cycle."""

    read: list[tuple[str, str]]  # each message, and where it came from
    posted: list[tuple[str, str]]
    rules: Sequence[Rule]
    matched: set[int]
    active: set[int]
    pages: list[Page]
    curves: dict[str, dict[int, float]]  # figures after the cycle: by name, and then by rule


def _figure(rules: Sequence[Rule], name: str) -> dict[int, float]:
    return {rule.id: float(rule.figures[name]) for rule in rules}


def _cells(figures: dict[int, float]) -> dict[int, str]:
    return {rule: brief(figure) for rule, figure in figures.items()}


def chance_of_a_place(bid: float, others: Sequence[float], places: int) -> float:
    """Places are drawn one by one, in proportion to bid. A rule's offers count as one, with their sum.

    That is a race in which each bid arrives after an exponential wait, at its own rate. So the chance is that
    of arriving at some time before `places` of the others have, summed over all times.
    """
    rates = np.maximum(np.array([bid, *others]) / (max([bid, *others]) or 1), 1e-12)  # 0 gets what is left
    log_times, step = np.linspace(-14, 32, 400, retstep=True)
    own, *waits = rates[:, None] * np.exp(log_times)
    earlier = np.zeros((min(places, len(rates)), len(log_times)))  # [how many others have arrived, time]
    earlier[0] = 1
    for late in (np.exp(-wait) for wait in waits):
        earlier[1:], earlier[0] = earlier[1:] * late + earlier[:-1] * (1 - late), earlier[0] * late
    return float((own * np.exp(-own) * earlier.sum(axis=0)).sum() * step)


class HollandSheets:
    """The textbook's cycle. `room` is the number of places on the message list."""

    room_name = "places"

    def __init__(self, rules: RuleFile, room: int, seed: int) -> None:
        self.machine, self.places = Machine(rules, room, seed), room
        self.question = f"Messages of {self.machine.length} bits, with commas between"

    def take(self, turn: Turn) -> Sheet:
        machine = self.machine
        before = machine.rules().rules
        machine.post(turn.messages)
        machine.cycle()
        if turn.reward:
            machine.reward(turn.reward)
        record, after = machine.record(), _figure(machine.rules().rules, "strength")
        strengths, read = {"strength": _cells(_figure(before, "strength"))}, [m.bits for m in record.messages]
        paying = [
            "Each winner pays its bid to the posters of the messages that it read, and gets the reward."
        ]
        return Sheet(
            [(m.bits, f"rule {m.poster}" if m.poster else "typed") for m in record.messages],
            [(offer.message, f"rule {offer.rule}") for offer in record.winners],
            before,
            {match.rule for match in record.matches},
            {*record.active},
            [
                Page("match", strengths, [_matching(rule, read) for rule in before[:200]]),
                self._auction(record, strengths),
                Page("pay", strengths | {"after": _cells(after)}, paying, transfers_of(record)),
            ],
            {"strength": after},
        )

    def _auction(self, record: HollandRecord, strengths: dict[str, dict[int, str]]) -> Page:
        offers, ratio = record.offers, HollandSettings().bid_ratio
        odds = {
            rule: chance_of_a_place(
                sum(o.bid for o in offers if o.rule == rule),
                [o.bid for o in offers if o.rule != rule],
                self.places,
            )
            for rule in ({offer.rule for offer in offers} if len(offers) <= MOST_CHANCES else ())
        }
        workings = [f"bid = {ratio:g} {TIMES} specificity {TIMES} strength"] + [
            f"rule {m.rule}: {ratio:g} {TIMES} {m.specificity:.3g} {TIMES} {m.strength:.4g} = {m.bid:.4g}"
            for m in record.matches
        ]
        how = "drawn one by one, in proportion to bid" if record.auctioned else "enough for all"
        workings.insert(
            0,
            f"Offers, one for each message that a rule matched: {len(offers)}. Places: {self.places}, {how}.",
        )
        columns = {
            "specificity": {m.rule: f"{m.specificity:.2f}" for m in record.matches},
            "bid": _cells({m.rule: m.bid for m in record.matches}),
            "chance": {rule: f"{chance:.0%}" for rule, chance in odds.items()},
        }
        return Page("auction", strengths | columns, workings)


def _matching(rule: Rule, messages: Sequence[str]) -> str:
    """The message that matches each condition, or the first condition that fails."""
    findings = []
    for condition in parse(rule.text).conditions:
        found = next((bits for bits in messages if accepts(condition.pattern, bits)), None)
        findings.append(f"{found or 'nothing'} matches {condition.pattern}")
        if bool(found) == condition.negated:
            return f"rule {rule.id} fails: {findings[-1]}{', which it forbids' * condition.negated}"
    return f"rule {rule.id} holds: {', '.join(dict.fromkeys(findings))}"


class XcsSheets:
    """Each cycle is one problem, on which XCS takes its best action and learns. `room` is its population."""

    room_name = "population"

    def __init__(self, rules: RuleFile, room: int, seed: int) -> None:
        self.learner = Learner.from_rules(rules, frozen=False, seed=seed, population=room, random_actions=0)
        self.xcs, bus = self.learner.xcs, self.learner.xcs.bus
        self.xcs.recording, self.bits = True, int(bus.input_widths.sum())
        reals = f", then {len(bus.readings)} numbers with commas between" * bool(len(bus.readings))
        self.question = f"An input of {self.bits} bits{reals}"

    def take(self, turn: Turn) -> Sheet:
        learner, old = self.learner, self.learner.rules().rules
        figures = {name: _cells(_figure(old, name)) for name in ("prediction", "error", "fitness")}
        if not turn.messages:
            pages = [Page(phase, figures, []) for phase in ("match", "predict", "update", "breed")]
            return Sheet([], [], old, set(), set(), pages, _xcs_curves(old))
        bits, readings = (turn.messages[0], turn.messages[1:]) if self.bits else ("", turn.messages)
        learner.act(read_problem(bits, readings, learner), explore=True)
        before = learner.rules().rules  # with any that covering has just made
        learner.reward(turn.reward)
        record, after, rules = self.xcs.record(), learner.rules().rules, {rule.id: rule for rule in before}
        assert record and record.action is not None
        figures = {name: _cells(_figure(before, name)) for name in figures}
        matched = [rules[number] for number in record.match_set if number in rules]
        covered = [
            f"Covering made rule {b.rule}, for an action that had none." for b in record.born if not b.parents
        ]
        table = rule_list_of([*(rules | {rule.id: rule for rule in old}).values()], lambda _: GONE)
        turnover = [
            f"rule {b.rule}, {b.text}, is a child of {' and '.join(str(parent) for parent, _ in b.parents)}"
            for b in record.born
            if b.parents
        ] + [f"rule {d.rule} went: {cause_of(d, table, self.xcs.settings)}" for d in record.died]
        pages = [
            Page("match", figures, [f"[M] holds rules {', '.join(str(r.id) for r in matched)}.", *covered]),
            Page("predict", figures, [*_predictions(matched)]),
            self._update([rules[n] for n in record.action_set if n in rules], after, turn.reward),
            Page("breed", figures, turnover or ["No rule was bred or deleted in this cycle."]),
        ]
        read, posted = [(" ".join(turn.messages), "typed")], [(record.actions[record.action], "the best")]
        return Sheet(
            read, posted, before, {*record.match_set}, {*record.action_set}, pages, _xcs_curves(after)
        )

    def _update(self, acting: Sequence[Rule], after: Sequence[Rule], reward: float) -> Page:
        """From the reward to the error, from that to the accuracy, and from its share to the fitness."""
        settings, threshold = self.xcs.settings, self.xcs.error_threshold()
        new = {rule.id: rule for rule in after}
        acting = [rule for rule in acting if rule.id in new]
        (p, e, f), (new_p, new_e, new_f) = (
            [_figure(rules, name) for name in ("prediction", "error", "fitness")]
            for rules in (acting, [new[rule.id] for rule in acting])
        )
        kappa = {rule: accuracy(error, threshold, settings) for rule, error in new_e.items()}
        weights = {r.id: kappa[r.id] * float(r.figures.get("numerosity", 1)) for r in acting}
        shares = {rule: weight / sum(weights.values()) for rule, weight in weights.items()}
        beta, fall = settings.learning_rate, f"{settings.accuracy_falloff:g} ({threshold:.3g} / error)"
        workings = [
            f"Accuracy is 1 up to an error of {threshold:.3g}, then {fall}^{settings.accuracy_power:g}."
        ]
        for n in p:
            rate = max(beta, 1 / float(new[n].figures["experience"]))
            error = f"{e[n]:.4g} + {rate:.2g} (|{reward:g} - {p[n]:.4g}| - {e[n]:.4g}) = {new_e[n]:.4g}"
            fitness = f"{f[n]:.3g} + {beta:g} ({shares[n]:.2g} - {f[n]:.3g}) = {new_f[n]:.3g}"
            workings += [
                f"rule {n}: error {error}, and its prediction goes from {p[n]:.4g} to {new_p[n]:.4g}.",
                f"So accuracy is {kappa[n]:.2g}, a share of {shares[n]:.2g} in the set: fitness {fitness}.",
            ]
        columns = {"prediction": new_p, "error": new_e, "accuracy": kappa, "share": shares, "fitness": new_f}
        return Page("update", {name: _cells(figures) for name, figures in columns.items()}, workings)


def _xcs_curves(rules: Sequence[Rule]) -> dict[str, dict[int, float]]:
    return {name: _figure(rules, name) for name in ("prediction", "fitness")}


def _predictions(matched: Sequence[Rule]) -> Iterator[str]:
    yield f"P(action) = sum of prediction {TIMES} fitness / sum of fitness"
    prediction, fitness = _figure(matched, "prediction"), _figure(matched, "fitness")
    actions = {rule.id: parse_xcs(rule.text).action for rule in matched}
    for action in sorted({*actions.values()} - {""}):
        own = [rule for rule in actions if actions[rule] == action]
        total = sum(fitness[rule] for rule in own)
        mean = sum(prediction[rule] * fitness[rule] for rule in own) / (total or 1)
        terms = " + ".join(f"{prediction[rule]:.4g} {TIMES} {fitness[rule]:.3g}" for rule in own[:5])
        yield f"P({action}) = ({terms}{' + ...' * (len(own) > 5)}) / {total:.3g} = {mean:.4g}"
