"""XCS's cycle for the panels: the match set, the prediction array, the updates, and births."""

import itertools
from typing import cast

import numpy as np

from animat.app.viewer.drawing.text import brief, counted
from animat.app.viewer.learners.cycle import Cycle
from animat.app.viewer.learners.flow import MOST_PARTNERS, Account, Birth, Flow, Partner, Pool
from animat.app.viewer.learners.rule_list import RuleList, rule_list_by_slot
from animat.app.viewer.learners.view import View, chosen, consequence, detected, turnover
from animat.app.viewer.learners.wording import Pattern
from animat.cfs.xcs.controller import Xcs
from animat.cfs.xcs.records.record import XcsRecord
from animat.cfs.xcs.text.notation import parse

PHASES = ("detect", "match", "predict", "act", "update", "breed")
MOST_SORTED = 60  # of the match set's fittest rules outside the action set, into their actions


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

    def births(self, cycle: Cycle) -> list[Birth]:
        record: XcsRecord = cycle.record
        return [
            Birth(
                cycle.step,
                birth.rule,
                self.wording(birth.text),
                birth.origin,
                [(rule, self.wording(text)) for rule, text in birth.parents],
                birth.crossover,
                birth.mutated,
            )
            for birth in record.born
        ]

    def removed(self, cycle: Cycle) -> dict[int, str]:
        return {death.rule: death.text for death in cycle.record.died}

    def flow(self, cycle: Cycle) -> Flow:
        record: XcsRecord = cycle.record
        before, after = cycle.rules_before or self.rules(), cycle.rules_after or self.rules()
        messages, births = self.inputs(cycle), self.births(cycle)
        pools, accounts = self._pools(cycle, before, after), _updates(cycle, before, after)
        how = "at random" if record.at_random else "as the best prediction"
        captions = [
            detected(messages),
            f"{counted(len(record.match_set), 'rule')} matched, and form the match set [M].",
            f"Each action's rules are averaged by fitness. It posts {chosen(pools)}, chosen {how}.",
            f"The effectors take {chosen(pools)} off the list. "
            f"The action set [A] has {counted(len(record.action_set), 'rule')}.{consequence(cycle)}",
            _updating(cycle, accounts),
            turnover(births, [(death.rule, death.cause) for death in record.died]),
        ]
        heading, active = "Match set [M], and the prediction array", frozenset(record.action_set)
        return Flow(messages, pools, captions, PHASES, heading, False, accounts, births, active)

    def _pools(self, cycle: Cycle, before: RuleList, after: RuleList) -> list[Pool]:
        record: XcsRecord = cycle.record
        acting = _fittest(record.action_set, before, after)[:MOST_PARTNERS]
        others = _fittest([*{*record.match_set} - {*record.action_set}], before, after)[:MOST_SORTED]
        obeyed, pools = self.obeyed(cycle), []
        for number, (name, prediction) in enumerate(zip(record.actions, record.prediction_array)):
            if number == record.action and obeyed:
                pools.append(Pool(obeyed[0].message, prediction, True, True, acting, len(record.action_set)))
            elif prediction is not None:
                partners = [partner for partner in others if partner.words.action == name]
                pools.append(Pool(self.command(0, number, name), prediction, False, False, partners))
        return pools + obeyed[1:] if record.action is not None else obeyed


def _fittest(rules: tuple[int, ...] | list[int], before: RuleList, after: RuleList) -> list[Partner]:
    """With their predictions before the step. A rule that covering has only just made had none then."""
    slots = after.slots(rules)
    return [
        Partner(
            int(after.ids[slot]),
            after.words(slot),
            float((before if before.ids[slot] == after.ids[slot] else after).columns["prediction"][slot]),
        )
        for slot in slots[np.argsort(-after.columns["fitness"][slots], kind="stable")][:MOST_SORTED].tolist()
    ]


def _updates(cycle: Cycle, before: RuleList, after: RuleList) -> list[Account]:
    same = (before.ids == after.ids) & (after.ids >= 0)
    slots = np.flatnonzero(same & (after.columns["experience"] > before.columns["experience"]))
    changes = after.columns["prediction"] - before.columns["prediction"]
    shares = [
        Partner(int(after.ids[s]), after.words(s), float(changes[s]), f"to {after.cell('prediction', s)}")
        for s in slots[np.argsort(-np.abs(changes[slots]), kind="stable")][:MOST_PARTNERS].tolist()
    ]
    title, terms = f"{counted(len(slots), 'rule')} updated", [("reward of this step", cycle.outcome.reward)]
    return (
        [Account(title, terms, "earned", shares, len(slots), "change of prediction", False)] if shares else []
    )


def _updating(cycle: Cycle, accounts: list[Account]) -> str:
    earned = f"This step earned {brief(cycle.outcome.reward, signed=True)}"
    if cycle.frozen:
        return f"{earned}, but learning is frozen."
    if not accounts:
        return f"{earned}. No rule was updated."
    if cycle.outcome.ended:
        return f"{earned}. The action set's predictions, errors and fitnesses are updated."
    return f"{earned}, which waits for the next step's best prediction. The last action set is updated now."
