"""The niche genetic algorithm, which breeds within an action set."""

from animat.cfs.xcs.action_set import ActionSet
from animat.cfs.xcs.deletion import delete_excess, revote
from animat.cfs.xcs.parameters import Parameters
from animat.cfs.xcs.population import GENETIC, NONE, Population
from animat.cfs.xcs.selection import roulette, tournament
from animat.cfs.xcs.situation import Situation
from animat.cfs.xcs.subsumption import subsumer
from animat.jit.compiler import jitable
from animat.jit.random import Stream

CHILD_FITNESS = 0.1  # of one copy of its parent


@jitable
def is_due(acting: ActionSet, time: int, parameters: Parameters) -> bool:
    rules, age, copies = acting.rules, 0.0, 0
    for member in range(acting.count):
        rule = acting.members[member]
        age += float(time - rules.time_stamp[rule]) * rules.numerosity[rule]
        copies += rules.numerosity[rule]
    return age > parameters.ga_threshold * copies


@jitable
def breed(acting: ActionSet, time: int, threshold: float, parameters: Parameters, stream: Stream) -> None:
    rules = acting.rules
    for member in range(acting.count):
        rules.time_stamp[acting.members[member]] = time
    for child in range(rules.draft, rules.draft + 2):
        if parameters.tournament and not parameters.condense:  # tournaments let equals live side by side
            parent = tournament(acting, parameters.tournament_size, stream)
        else:
            parent = roulette(acting, stream)
        inherit(rules, child, parent)
    if not parameters.condense and stream.chance(parameters.crossover_rate):
        cross(rules, rules.draft, rules.draft + 1, parameters.two_point, stream)
    for child in range(rules.draft, rules.draft + 2):
        if not parameters.condense:
            mutate(rules, child, acting.situation, parameters, stream)
        insert(acting, child, threshold, parameters)
    delete_excess(rules, parameters, stream)


@jitable
def inherit(rules: Population, child: int, parent: int) -> None:
    rules.copy(child, parent)
    rules.fitness[child] *= CHILD_FITNESS / rules.numerosity[parent]
    rules.numerosity[child], rules.experience[child] = 1, 0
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
def mutate(rules: Population, child: int, niche: Situation, parameters: Parameters, stream: Stream) -> None:
    rate, commands = parameters.mutation_rate, rules.actions.commands
    rules.conditions.mutate(child, niche.bits, 0, 0, rules.conditions.length, rate, stream)
    rules.intervals.mutate(child, niche.reals, rate, parameters.mutation_spread, stream)
    if commands > 1 and stream.chance(rate):
        rules.command[child] = (rules.command[child] + 1 + stream.below(commands - 1)) % commands


@jitable
def insert(acting: ActionSet, child: int, threshold: float, parameters: Parameters) -> None:
    """A child becomes a copy of a rule that subsumes or equals it, or else a rule of its own."""
    rules = acting.rules
    rule = subsumer(acting, child, threshold, parameters) if parameters.ga_subsumption else NONE
    if rule == NONE:
        rule = rules.merge(child)
    else:
        rules.add_copies(rule, 1)
    revote(rules, rule, parameters)
