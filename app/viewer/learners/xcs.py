"""XCS's cycle for the panels: the match set, the prediction array, the updates, and births."""

import itertools
from collections.abc import Sequence
from typing import cast

import numpy as np

from animat.app.viewer.drawing.text import brief, counted
from animat.app.viewer.learners.cycle import Cycle
from animat.app.viewer.learners.flow import MOST_PARTNERS, Account, Flow, Partner, Pool
from animat.app.viewer.learners.rule_list import RuleList, rule_list_by_slot
from animat.app.viewer.learners.view import View, chosen, consequence, detected, turnover
from animat.app.viewer.learners.wording import Pattern
from animat.cfs.births import Birth, Death
from animat.cfs.xcs.controller import Xcs
from animat.cfs.xcs.records.record import XcsRecord
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.notation import parse

PHASES = ("detect", "match", "predict", "act", "update", "breed")


class XcsView(View):
    shows_births = True
    worth = "prediction"
    sliders = (
        "learning_rate",
        "discount",
        "explore_probability",
        "ga_threshold",
        "mutation_rate",
        "wildcards",
    )

    def rules(self) -> RuleList:
        rules = rule_list_by_slot(cast(Xcs, self.controller), self.wording)
        rules.columns["origin"] = np.array(Xcs.origins)[rules.columns["origin"]]
        return rules

    def patterns(self, text: str) -> tuple[tuple[Pattern, ...], str]:
        """One condition spans the payloads of all the detectors."""
        parts = parse(text)
        bits, intervals = iter(parts.condition), iter(parts.intervals)
        patterns = [
            Pattern(
                number,
                "",
                "".join(itertools.islice(bits, port.width)),
                intervals=tuple(itertools.islice(intervals, len(port.reals))),
            )
            for number, port in enumerate(self.layout.inputs)
        ]
        return tuple(patterns), "output"

    def genealogy(self, cycle: Cycle) -> tuple[Sequence[Birth], Sequence[Death]]:
        return cycle.record.born, cycle.record.died

    def flow(self, cycle: Cycle) -> Flow:
        record: XcsRecord = cycle.record
        before, after = cycle.rules_before or self.rules(), cycle.rules_after or self.rules()
        messages, births = self.inputs(cycle), self.births(cycle)
        settings = cast(Xcs, self.controller).settings
        pools, accounts = self._pools(cycle, before, after), _updates(cycle, before, after, settings)
        how = "at random" if record.at_random else "as the best prediction"
        captions = [
            detected(messages),
            f"{counted(len(record.match_set), 'rule')} matched, and form the match set [M].",
            f"Each action's rules are averaged by fitness. It posts {chosen(pools)}, chosen {how}.",
            f"The effectors take {chosen(pools)} off the list. "
            f"The action set [A] has {counted(len(record.action_set), 'rule')}.{consequence(cycle)}",
            _updating(cycle, accounts),
            turnover(births, [(death.rule, cause_of(death, before, settings)) for death in record.died]),
        ]
        heading = "Match set [M]: each rule's fitness and prediction"
        return Flow(
            messages, pools, captions, PHASES, heading, accounts, [], births, frozenset(record.action_set)
        )

    def _pools(self, cycle: Cycle, before: RuleList, after: RuleList) -> list[Pool]:
        record: XcsRecord = cycle.record
        acting = _fittest(record.action_set, before, after)
        others = _fittest([*{*record.match_set} - {*record.action_set}], before, after)
        obeyed, pools = self.obeyed(cycle), []
        for number, (name, prediction) in enumerate(zip(record.actions, record.prediction_array)):
            if number == record.action and obeyed:
                pools.append(Pool(obeyed[0].message, prediction, True, True, acting, len(acting)))
            elif prediction is not None:
                partners = [partner for partner in others if partner.words.action == name]
                pools.append(
                    Pool(self.command(0, number, name), prediction, False, False, partners, len(partners))
                )
        return pools + obeyed[1:] if record.action is not None else obeyed


def _fittest(rules: Sequence[int], before: RuleList, after: RuleList) -> list[Partner]:
    """With their figures before the step. A rule that covering has only just made had none then."""
    old = before.slots(rules).tolist()
    new = after.slots([*{*rules} - {*before.ids[old].tolist()}]).tolist()
    partners = [
        Partner(
            int(table.ids[slot]),
            table.words(slot),
            float(table.columns["prediction"][slot]),
            weight=float(table.columns["fitness"][slot]),
        )
        for table, slots in ((before, old), (after, new))
        for slot in slots
    ]
    return sorted(partners, key=lambda partner: -(partner.weight or 0))


def cause_of(death: Death, before: RuleList, settings: XcsSettings) -> str:
    """Why a rule went, from its figures before the step."""
    slot, columns, present = before.slot(death.rule), before.columns, before.ids >= 0
    if death.cause == "subsumed":
        return "subsumed by a more general rule that is accurate"
    if slot is not None and columns["experience"][slot] > settings.deletion_threshold:
        mean = columns["fitness"][present].sum() / columns["numerosity"][present].sum()
        own = columns["fitness"][slot] / columns["numerosity"][slot]
        if own < settings.deletion_fitness * mean:
            return f"the population is full, and its fitness was {brief(own)} against a mean of {brief(mean)}"
    return "the population is full, and the draw, weighted by the size of each rule's niche, fell on it"


def _updates(cycle: Cycle, before: RuleList, after: RuleList, settings: XcsSettings) -> list[Account]:
    """The last action set moves towards its payoff and, if an episode ends, so does this one."""
    record: XcsRecord = cycle.record
    same = (before.ids == after.ids) & (after.ids >= 0)
    updates = (after.columns["experience"] - before.columns["experience"]) * same
    changes = after.columns["prediction"] - before.columns["prediction"]
    ending = np.isin(after.ids, record.action_set) & cycle.outcome.ended
    best = max((prediction for prediction in record.prediction_array if prediction is not None), default=0)
    future = (
        f"{settings.discount:g} \N{MULTIPLICATION SIGN} the best prediction now",
        settings.discount * best,
    )
    payoffs = [
        (cycle.step, [(f"reward of step {cycle.step:,}", cycle.outcome.reward)], ending & (updates > 0))
    ]
    if cycle.unpaid is not None:
        terms = [(f"reward of step {cycle.step - 1:,}", cycle.unpaid), future]
        payoffs.append((cycle.step - 1, terms, updates > ending))
    accounts = []
    for step, terms, updated in payoffs:
        slots = np.flatnonzero(updated)
        shares = [
            Partner(int(after.ids[s]), after.words(s), float(changes[s]), f"to {after.cell('prediction', s)}")
            for s in slots[np.argsort(-np.abs(changes[slots]), kind="stable")][:MOST_PARTNERS].tolist()
        ]
        title = f"{counted(len(slots), 'rule')} updated for step {step:,}"
        title += ", or for a mistake that it rehearsed" * bool(settings.mistakes)
        accounts += [
            Account(title, terms, "payoff", shares, len(slots), "change of prediction", False)
        ] * bool(shares)
    return accounts


def _updating(cycle: Cycle, accounts: list[Account]) -> str:
    reward = brief(cycle.outcome.reward, signed=True)
    if cycle.frozen:
        return f"This step earned {reward}, but learning is frozen."
    if not accounts:
        return f"This step earned {reward}. No rule was updated."
    if cycle.outcome.ended:
        return f"This step earned {reward}. The action set's predictions, errors and fitnesses are updated."
    updated = f"The action set of step {cycle.step - 1:,} is updated now."
    return f"{updated} This step's own reward, {reward}, waits for the next step's best prediction."
