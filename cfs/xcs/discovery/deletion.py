"""Deletion, which balances the niches and removes experienced rules of low fitness."""

from animat.cfs.xcs.population.classifiers import Population
from animat.cfs.xcs.population.journal import DELETED
from animat.cfs.xcs.population.wheel import MAX_WEIGHT
from animat.cfs.xcs.settings import XcsSettings
from animat.jit.compiler import jitable
from animat.jit.random import Stream

VOTE_UNITS = 16  # votes are whole numbers of sixteenths


@jitable
def mean_fitness(rules: Population) -> float:
    return rules.total_fitness / max(rules.total_numerosity, 1)


@jitable
def deletion_vote(rules: Population, rule: int, mean: float, settings: XcsSettings) -> int:
    copies = rules.numerosity[rule]
    vote = rules.action_set_size[rule] * (copies - rules.protected[rule]) * VOTE_UNITS
    fitness, expected = max(rules.fitness[rule], 1e-100), mean * copies
    experienced = rules.experience[rule] > settings.deletion_threshold
    weak = experienced & (fitness < settings.deletion_fitness * expected)
    return int(min(vote * (expected / fitness if weak else 1.0), MAX_WEIGHT))


@jitable
def revote(rules: Population, rule: int, settings: XcsSettings) -> None:
    """A vote is cast when its rule changes, against the mean fitness of that moment."""
    rules.votes.weigh(rule, deletion_vote(rules, rule, mean_fitness(rules), settings))


@jitable
def delete_down_to(rules: Population, copies: int, settings: XcsSettings, stream: Stream) -> None:
    while rules.total_numerosity > copies:
        rule = rules.votes.spin(stream)
        rules.remove_copies(rule, 1, DELETED)
        revote(rules, rule, settings)
