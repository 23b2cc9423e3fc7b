"""XCS's cycle as a flow, and in words: the match set, the prediction array and the action set."""

import numpy as np

from animat.app.viewer.census import Census
from animat.app.viewer.cycle import Cycle
from animat.app.viewer.flow import (
    MOST_BIDDERS,
    Bidder,
    Flow,
    Option,
    chosen,
    consequence,
    detected,
    effector_options,
    input_notes,
    news_of,
)
from animat.app.viewer.lettering import brief, counted
from animat.cfs.xcs.record import XcsRecord

PHASES = ("detect", "match", "predict", "act", "update", "breed")
WAYS = {"covering": "Covering made", "genetic": "Breeding made"}


def xcs_news(record: XcsRecord, after: Census) -> str:
    births = [
        (int(after.ids[slot]), WAYS.get(after.cell("origin", slot), "Chance made"))
        for slot in (after.slots(record.births).tolist() if record.births else ())
    ]
    return news_of(births, [(rule, "Deletion or subsumption removed") for rule in record.deaths])


def xcs_flow(cycle: Cycle, record: XcsRecord, before: Census, after: Census) -> Flow:
    notes, port = input_notes(cycle), ", ".join(port.name for port in cycle.layout.outputs)
    options = [
        Option(port, "output", name, prediction, number == record.action)
        for number, (name, prediction) in enumerate(zip(record.actions, record.prediction_array))
    ]
    bidders = []
    for rules, active in ((record.action_set, True), ([*{*record.match_set} - {*record.action_set}], False)):
        slots = after.slots(rules)
        fittest = slots[np.argsort(-after.columns["fitness"][slots], kind="stable")][:MOST_BIDDERS]
        bidders += [_bidder(slot, active, record, len(notes), before, after) for slot in fittest.tolist()]
    captions = [
        detected(notes),
        f"{counted(len(record.match_set), 'rule')} matched, and form the match set [M].",
        _predicting(options),
        _acting(cycle, record),
        _updating(cycle, before, after),
        xcs_news(record, after) or "No rule was born or removed in this cycle.",
    ]
    headings = ("Match set [M]", "Prediction array")
    return Flow(notes, options, captions, PHASES, headings, "predicts", bidders, len(record.match_set))


def _bidder(slot: int, active: bool, record: XcsRecord, notes: int, before: Census, after: Census) -> Bidder:
    """A rule that covering has only just made has no figures from before."""
    words, then = after.words(slot), before if before.ids[slot] == after.ids[slot] else after
    was, now = then.cell("prediction", slot), after.cell("prediction", slot)
    updated = then.columns["experience"][slot] != after.columns["experience"][slot]
    advocated = (
        [record.action or 0] if active else [n for n, a in enumerate(record.actions) if a == words.deed]
    )
    return Bidder(
        int(after.ids[slot]),
        words,
        "output",
        float(then.columns["prediction"][slot]),
        won=True,
        active=active,
        reads=tuple(range(notes)),
        options=tuple(advocated),
        change=f"prediction {was} to {now}, error {after.cell('error', slot)}" if updated else "",
    )


def _predicting(options: list[Option]) -> str:
    best = sorted(((o.value, o.name) for o in options if o.value is not None), reverse=True)[:3]
    figures = ", ".join(f"“{name}” {brief(value)}" for value, name in best)
    return (
        f"Each action's rules are averaged by fitness: {figures}." if best else "No rule predicts anything."
    )


def _acting(cycle: Cycle, record: XcsRecord) -> str:
    how = "at random" if record.at_random else "as the best prediction"
    rules = counted(len(record.action_set), "rule")
    action = chosen(effector_options(cycle))
    return f"It chose {action} {how}. The action set [A] has {rules}.{consequence(cycle)}"


def _updating(cycle: Cycle, before: Census, after: Census) -> str:
    earned = f"The step earned {brief(cycle.outcome.reward, signed=True)}"
    if cycle.frozen:
        return f"{earned}, but learning is frozen."
    experience = np.where(before.ids == after.ids, before.columns["experience"], 0)
    count = int((after.alive & (after.columns["experience"] > experience)).sum())
    updated = f"{counted(count, 'rule')} had prediction, error and fitness updated"
    if not count:
        return f"{earned}. No rule was updated in this step."
    if cycle.outcome.ended:
        return f"{earned}. {updated}."
    return f"{earned}, which waits for the next step's best prediction. From the last action set, {updated}."
