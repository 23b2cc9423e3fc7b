"""Covering: a new rule for each action that no matching rule advocates."""

from animat.cfs.xcs.discovery.deletion import delete_down_to, revote
from animat.cfs.xcs.performance.match_set import MatchSet
from animat.cfs.xcs.population.classifiers import COVERING, RANDOM, Population
from animat.cfs.xcs.population.figures import FIRST_FITNESS
from animat.cfs.xcs.population.situation import Situation
from animat.cfs.xcs.settings import XcsSettings
from animat.jit.bits import shift_right
from animat.jit.compiler import jitable
from animat.jit.random import Stream


@jitable
def share_of_bits(rules: Population, settings: XcsSettings) -> float:
    """How much of a condition may be specified. A rule that specifies many bits never matches twice."""
    length = rules.conditions.length
    return settings.specified_bits / length if 0 < settings.specified_bits < length else 1.0


@jitable
def draft_cover(
    rules: Population, situation: Situation, action: int, time: int, settings: XcsSettings, stream: Stream
) -> None:
    draft, actions = rules.draft, rules.actions
    for amount in range(actions.points.shape[1]):
        situation.reals[rules.intervals.readings + amount] = actions.points[action % actions.probes, amount]
    wildcards = max(settings.wildcards, 1 - share_of_bits(rules, settings))
    rules.conditions.cover(draft, situation.bits, 0, 0, rules.conditions.length, wildcards, stream)
    rules.intervals.cover(draft, situation.reals, settings.cover_spread, stream)
    rules.command[draft], rules.origin[draft] = action // actions.probes, COVERING
    rules.prediction[draft], rules.error[draft], rules.fitness[draft] = 0.0, 0.0, FIRST_FITNESS
    rules.numerosity[draft], rules.action_set_size[draft], rules.experience[draft] = 1, 1.0, 0
    rules.time_stamp[draft], rules.uses[draft], rules.protected[draft] = time, 0, False


@jitable
def cover(matched: MatchSet, time: int, prediction: float, settings: XcsSettings, stream: Stream) -> None:
    rules, probes = matched.rules, matched.rules.actions.probes
    for command in range(rules.actions.commands):
        covered = 0
        for probe in range(probes):
            action = command * probes + probe
            if matched.weights[action] == 0 and not shift_right(covered, probe) & 1:
                draft_cover(rules, matched.situation, action, time, settings, stream)
                rules.prediction[rules.draft] = prediction
                rule = rules.add(rules.draft)
                covered |= rules.probes[rule]
                revote(rules, rule, settings)
                delete_down_to(rules, settings.population, settings, stream)
    matched.form()


@jitable
def cover_at_random(rules: Population, situation: Situation, settings: XcsSettings, stream: Stream) -> None:
    """Add a rule for a random action in a random situation, which is made in `situation`."""
    for word in range(rules.conditions.words):
        situation.bits[0, word] = stream.word()
    for real in range(rules.intervals.readings):
        situation.reals[real] = stream.between(rules.intervals.least[real], rules.intervals.most[real])
    draft_cover(rules, situation, stream.below(rules.actions.count), 0, settings, stream)
    rules.origin[rules.draft] = RANDOM
    revote(rules, rules.merge(rules.draft), settings)
