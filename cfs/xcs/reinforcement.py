"""Reinforcement: move the figures of an action set towards a payoff."""

from animat.cfs.xcs.discovery.deletion import deletion_vote, mean_fitness
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.performance.match_set import TINY
from animat.cfs.xcs.settings import XcsSettings
from animat.jit.compiler import jitable
from animat.jit.portable import power


@jitable
def settled(figure: float) -> float:
    """A figure that decays would end among the subnormal numbers, which processors handle slowly."""
    return figure if abs(figure) > TINY else 0.0


@jitable
def accuracy(error: float, threshold: float, settings: XcsSettings) -> float:
    """Kappa: 1 up to the error threshold, then a steep fall."""
    fallen = settings.accuracy_falloff * power(threshold / max(error, threshold), settings.accuracy_power)
    return 1.0 if error <= threshold else fallen + TINY


@jitable
def update(acting: ActionSet, payoff: float, threshold: float, settings: XcsSettings) -> None:
    """Widrow-Hoff updates, which are plain averages while a rule is young. Error goes before prediction."""
    rules, beta = acting.rules, settings.learning_rate
    copies, set_fitness, set_accuracy = 0, TINY, 0.0
    for member in range(acting.count):
        copies += rules.numerosity[acting.members[member]]
        set_fitness += rules.fitness[acting.members[member]]
    for member in range(acting.count):
        rule = acting.members[member]
        rules.experience[rule] += 1
        rate = max(beta, 1 / rules.experience[rule])
        surprise = payoff - rules.prediction[rule]
        # The gradient term of Butz, Goldberg and Lanzi (2005).
        share = rules.fitness[rule] / set_fitness if settings.gradient and rate == beta else 1.0
        rules.error[rule] = settled(rules.error[rule] + rate * (abs(surprise) - rules.error[rule]))
        rules.prediction[rule] = settled(rules.prediction[rule] + rate * share * surprise)
        rules.action_set_size[rule] += rate * (copies - rules.action_set_size[rule])
        acting.scratch[member] = accuracy(rules.error[rule], threshold, settings) * rules.numerosity[rule]
        set_accuracy += acting.scratch[member]
    update_fitness(acting, set_accuracy, settings)


@jitable
def update_fitness(acting: ActionSet, set_accuracy: float, settings: XcsSettings) -> None:
    """Fitness follows each rule's share of the set's accuracy, which `scratch` holds."""
    rules, mean, gain = acting.rules, mean_fitness(acting.rules), 0.0
    for member in range(acting.count):
        rule = acting.members[member]
        change = settings.learning_rate * (acting.scratch[member] / set_accuracy - rules.fitness[rule])
        rules.fitness[rule] += change
        gain += change
        rules.votes.weigh(rule, deletion_vote(rules, rule, mean, settings))
    rules.total_fitness += gain
