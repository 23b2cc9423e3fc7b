"""Run a rule file with no world, and tell what happens in each cycle, as data and as text."""

import dataclasses
import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from animat.app.terminal import columns
from animat.cfs.holland.machine import Machine
from animat.cfs.holland.records.record import REWARD, TAX, HollandRecord, Party
from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.learner import Learner
from animat.cfs.xcs.text.notation import parse
from animat.files.errors import InputError


@dataclass(frozen=True)
class Cycle:
    data: dict[str, Any]
    sections: dict[str, Sequence[Sequence[str]]]  # rows of cells, by heading

    @property
    def text(self) -> str:
        blocks = (
            f"  {heading:<12}" + textwrap.indent(columns(rows or [["none"]], 9), " " * 14).lstrip()
            for heading, rows in self.sections.items()
        )
        return "\n".join(blocks)


def holland_cycles(
    rules: RuleFile,
    posts: Mapping[int, Sequence[str]],
    rewards: Mapping[int, float],
    cycles: int,
    capacity: int,
    seed: int,
) -> Iterator[Cycle]:
    machine = Machine(rules, capacity, seed)
    for cycle in range(1, cycles + 1):
        machine.post(posts.get(cycle, ()))
        posted = machine.cycle()
        if cycle in rewards:
            machine.reward(rewards[cycle])
        record = machine.record()
        strengths = {rule.id: float(rule.figures["strength"]) for rule in machine.rules().rules}
        ledger = {"payments": [dataclasses.asdict(payment) for payment in record.payments]}
        data = {"posted": posted} | dataclasses.asdict(record) | ledger | {"strengths": [*strengths.values()]}
        yield Cycle(data, holland_sections(record, strengths))


def holland_sections(record: HollandRecord, strengths: Mapping[int, float] | None = None) -> dict[str, Any]:
    """Rows of cells by heading. `strengths`, by id, are those that the cycle left the rules with."""
    offers = {
        won: [
            (offer.message, f"by rule {offer.rule}", f"from {record.messages[offer.source].bits}")
            for offer in record.offers
            if offer.won == won
        ]
        for won in (True, False)
    }
    paid: defaultdict[tuple[Party, Party], float] = defaultdict(float)
    for payment in record.transfers:
        paid[payment.payer, payment.payee] += payment.amount
    moved = sorted({*record.active, *(payee for _, payee in paid if isinstance(payee, int))})
    always = {
        "list": [
            (message.bits, f"from {_party(message.poster or 'outside')}") for message in record.messages
        ],
        "matched": [
            (
                f"rule {match.rule}",
                match.text,
                f"strength {match.strength:.4g}",
                f"specificity {match.specificity:.3g}",
                f"bid {match.bid:.4g}",
            )
            for match in record.matches
        ],
        "posted": offers[True],
    }
    sometimes = {
        "outbid": offers[False],
        "effectors": [(d.port, d.chosen + " (at random)" * d.at_random) for d in record.decisions],
        "payments": [
            (f"{_party(payer)} pays {amount:.4g} {'in tax' if payee == TAX else f'to {_party(payee)}'}",)
            for (payer, payee), amount in paid.items()
            if payer != REWARD
        ],
        "reward": [
            (f"{amount:g} to rule {payee}",) for (payer, payee), amount in paid.items() if payer == REWARD
        ],
        "settled": [
            (
                settled.port,
                f"{len(settled.shares)} partners",
                f"income {settled.income:.4g}",
                f"profit {settled.profit:.4g}",
            )
            for settled in record.settlements
        ],
        "strengths": [(f"rule {rule}", f"{strengths[rule]:.4g}") for rule in moved] if strengths else [],
    }
    return always | {heading: rows for heading, rows in sometimes.items() if rows}


def _party(party: Party) -> str:
    return f"rule {party}" if isinstance(party, int) else party


def xcs_cycles(
    rules: RuleFile,
    inputs: Sequence[str],
    readings: Sequence[float],
    rewards: Mapping[int, float],
    cycles: int,
    seed: int,
) -> Iterator[Cycle]:
    """Each cycle is a single-step problem. A reward updates the action set; no rule is born or dies."""
    learner = Learner.from_rules(rules, seed=seed, update_on_exploit=True, action_set_subsumption=False)
    xcs = learner.xcs
    problems = [read_problem(text, readings, learner, ("--messages", "--readings")) for text in inputs]
    for cycle in range(1, cycles + 1):
        problem = problems[(cycle - 1) % len(problems)]
        record, before = learner.explain(problem), _xcs_rows(learner.rules())
        posted = [parse(before[rule][1]).action for rule in record.action_set[:1]]
        chosen = [] if record.action is None else [record.actions[record.action]]
        sections: dict[str, Any] = {
            "input": [(record.situation, *(f"{reading:g}" for reading in record.readings))],
            "match set": [before[rule] for rule in record.match_set],
            "predictions": [
                (action, "none" if prediction is None else f"{prediction:.3g}")
                for action, prediction in zip(record.actions, record.prediction_array)
            ],
            "action": [(action, *(f"{amount:g}" for amount in record.amounts)) for action in chosen],
            "action set": [before[rule][:2] for rule in record.action_set],
        }
        if cycle in rewards:
            learner.act(problem, explore=False)
            xcs.frozen = False
            learner.reward(rewards[cycle])
            xcs.frozen = True
            after = _xcs_rows(learner.rules())
            sections["updated"] = [row for rule, row in after.items() if row != before[rule]]
        yield Cycle({"posted": posted} | dataclasses.asdict(record), sections)


def read_problem(
    text: str, readings: Sequence[str | float], learner: Learner, options: tuple[str, str] = ("", "")
) -> list[float]:
    """An input of XCS. Errors name the `options` that gave the bits and the readings."""
    bus, bits = learner.xcs.bus, re.sub(r"[_\s]", "", text)
    if bits.strip("01") or len(bits) != bus.input_widths.sum():
        raise InputError(f"these rules read {bus.input_widths.sum()} bits, not {text!r:.60}", options[0])
    if len(readings) != len(bus.readings):
        raise InputError(f"these rules read {len(bus.readings)} reals, not {len(readings)}", options[1])
    return [*map(float, bits), *(read_number(str(reading)) for reading in readings)]


def read_number(text: str, option: str = "") -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"{text!r:.60} is not a finite number", option)


def _xcs_rows(rules: RuleFile) -> dict[int, tuple[str, ...]]:
    shown = ("prediction", "error", "fitness")
    return {
        rule.id: (
            f"rule {rule.id}",
            rule.text,
            *(f"{name} {float(rule.figures[name]):.4g}" for name in shown),
        )
        for rule in rules.rules
    }
