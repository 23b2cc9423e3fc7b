"""The niche genetic algorithm, which breeds within an action set."""

from animat.cfs.xcs.discovery.covering import share_of_bits
from animat.cfs.xcs.discovery.deletion import delete_down_to, revote
from animat.cfs.xcs.discovery.selection import roulette, tournament
from animat.cfs.xcs.discovery.subsumption import subsumer
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.population.classifiers import GENETIC, NONE, Population
from animat.cfs.xcs.population.journal import CROSSED, PARENT
from animat.cfs.xcs.population.situation import Situation
from animat.cfs.xcs.settings import XcsSettings
from animat.jit.compiler import jitable
from animat.jit.random import Stream

CHILD_FITNESS = 0.1  # of one copy of its parent


@jitable
def is_due(acting: ActionSet, time: int, settings: XcsSettings) -> bool:
    rules, age, copies = acting.rules, 0.0, 0
    for member in range(acting.count):
        rule = acting.members[member]
        age += float(time - rules.time_stamp[rule]) * rules.numerosity[rule]
        copies += rules.numerosity[rule]
    return age > settings.ga_threshold * copies


@jitable
def breed(acting: ActionSet, time: int, threshold: float, settings: XcsSettings, stream: Stream) -> None:
    rules = acting.rules
    for member in range(acting.count):
        rules.time_stamp[acting.members[member]] = time
    for child in range(rules.draft, rules.draft + 2):
        # Condensing needs roulette: tournaments would let equally fit rules live side by side for ever.
        if settings.by_tournament and not settings.condense:
            parent = tournament(acting, settings.tournament_size, stream)
        else:
            parent = roulette(acting, stream)
        rules.log(parent, PARENT)
        inherit(rules, child, parent)
    if not settings.condense and stream.chance(settings.crossover_rate):
        cross(rules, rules.draft, rules.draft + 1, settings.two_point, stream)
    for child in range(rules.draft, rules.draft + 2):
        rules.log(child, CROSSED)
        if not settings.condense:
            mutate(rules, child, acting.situation, settings, stream)
        insert(acting, child, threshold, settings)
    delete_down_to(rules, settings.population, settings, stream)


@jitable
def inherit(rules: Population, child: int, parent: int) -> None:
    rules.copy(child, parent)
    rules.fitness[child] *= CHILD_FITNESS / rules.numerosity[parent]
    rules.numerosity[child], rules.experience[child], rules.uses[child] = 1, 0, 0
    rules.origin[child], rules.protected[child] = GENETIC, False


@jitable
def cross(rules: Population, child: int, other: int, two_point: bool, stream: Stream) -> None:
    length, reals = rules.conditions.length, rules.intervals.count
    start = stop = 0
    if two_point:
        start, stop = stream.below(length + reals + 1), stream.below(length + reals + 1)
        start, stop = min(start, stop), max(start, stop)
        rules.conditions.cross(child, other, start, stop)
    else:
        rules.conditions.cross_uniformly(child, other, stream)
    for real in range(reals):
        if start <= length + real < stop if two_point else stream.chance(0.5):
            rules.intervals.cross(child, other, real)
    rules.prediction[child] = rules.prediction[other] = (
        rules.prediction[child] + rules.prediction[other]
    ) / 2
    rules.error[child] = rules.error[other] = (rules.error[child] + rules.error[other]) / 2
    rules.fitness[child] = rules.fitness[other] = (rules.fitness[child] + rules.fitness[other]) / 2


@jitable
def mutate(rules: Population, child: int, niche: Situation, settings: XcsSettings, stream: Stream) -> None:
    rate, commands = settings.mutation_rate, rules.actions.commands
    bit_rate = rate * share_of_bits(rules, settings)
    rules.conditions.mutate(child, niche.bits, 0, 0, rules.conditions.length, bit_rate, stream)
    rules.intervals.mutate(child, niche.reals, rate, settings.mutation_spread, stream)
    if commands > 1 and stream.chance(rate):
        rules.command[child] = (rules.command[child] + 1 + stream.below(commands - 1)) % commands


@jitable
def insert(acting: ActionSet, child: int, threshold: float, settings: XcsSettings) -> None:
    """A child becomes a copy of a rule that subsumes or equals it, or else a rule of its own."""
    rules = acting.rules
    rule = subsumer(acting, child, threshold, settings) if settings.ga_subsumption else NONE
    if rule == NONE:
        rule = rules.merge(child)
    else:
        rules.add_copies(rule, 1)
    revote(rules, rule, settings)
