"""Deletion, which balances the niches and removes experienced rules of low fitness."""

from animat.cfs.xcs.parameters import Parameters
from animat.cfs.xcs.population import Population
from animat.jit.compiler import jitable
from animat.jit.random import Stream

VOTE_UNITS = 16  # votes are whole numbers of sixteenths
MAX_VOTE = 1e13  # so that a full population's votes fit in a word


@jitable
def mean_fitness(rules: Population) -> float:
    return rules.total_fitness / max(rules.total_numerosity, 1)


@jitable
def deletion_vote(rules: Population, rule: int, mean: float, parameters: Parameters) -> int:
    copies = rules.numerosity[rule]
    vote = rules.action_set_size[rule] * (copies - rules.protected[rule]) * VOTE_UNITS
    fitness, expected = max(rules.fitness[rule], 1e-100), mean * copies
    experienced = rules.experience[rule] > parameters.deletion_threshold
    weak = experienced & (fitness < parameters.deletion_fitness * expected)
    return int(min(vote * (expected / fitness if weak else 1.0), MAX_VOTE))


@jitable
def revote(rules: Population, rule: int, parameters: Parameters) -> None:
    """A vote is cast when its rule changes, against the mean fitness of that moment."""
    rules.votes.weigh(rule, deletion_vote(rules, rule, mean_fitness(rules), parameters))


@jitable
def delete_excess(rules: Population, parameters: Parameters, stream: Stream) -> None:
    while rules.total_numerosity > parameters.population:
        rule = rules.votes.spin(stream)
        rules.add_copies(rule, -1)
        revote(rules, rule, parameters)
