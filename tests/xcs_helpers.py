"""Problems and populations for the tests of XCS."""

import numpy as np

from animat.cfs.rulefile import parse_rules
from animat.cfs.xcs.learner import Learner


def learner_of(text, **settings):
    return Learner.from_rules(parse_rules(text), **settings)


def multiplexer(address_bits, count, seed=0):
    """Inputs, and the payoff of each answer."""
    inputs = np.random.default_rng(seed).integers(0, 2, (count, address_bits + 2**address_bits))
    address = inputs[:, :address_bits] @ 2 ** np.arange(address_bits)[::-1]
    return inputs, np.eye(2)[inputs[np.arange(count), address_bits + address]]


def figures(learner):
    return {rule.text: rule.figures for rule in learner.rules().rules}


def copies(learner):
    return sum(rule.figures["numerosity"] for rule in learner.rules().rules)
