"""Subsumption: an accurate, experienced rule takes the place of those that it includes."""

from animat.cfs.xcs.discovery.deletion import revote
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.population.classifiers import NONE, Population
from animat.cfs.xcs.population.journal import SUBSUMED
from animat.cfs.xcs.settings import XcsSettings
from animat.jit.compiler import jitable


@jitable
def could_subsume(rules: Population, rule: int, threshold: float, settings: XcsSettings) -> bool:
    return bool((rules.experience[rule] > settings.subsumption_threshold) & (rules.error[rule] <= threshold))


@jitable
def subsumer(acting: ActionSet, child: int, threshold: float, settings: XcsSettings) -> int:
    """The most numerous member that subsumes a child, or NONE."""
    rules, found, most = acting.rules, NONE, 0
    for member in range(acting.count):
        rule = acting.members[member]
        eligible = could_subsume(rules, rule, threshold, settings) & (rules.numerosity[rule] > most)
        if eligible and rules.includes(rule, child):
            found, most = rule, rules.numerosity[rule]
    return found


@jitable
def subsume_action_set(acting: ActionSet, threshold: float, settings: XcsSettings) -> None:
    rules, general = acting.rules, NONE
    for member in range(acting.count):
        rule = acting.members[member]
        if could_subsume(rules, rule, threshold, settings) and (
            general == NONE or rules.breadth(rule) > rules.breadth(general)
        ):
            general = rule
    if general == NONE:
        return
    for member in range(acting.count):
        rule = acting.members[member]
        if rules.includes(general, rule) and rule != general and not rules.protected[rule]:
            rules.add_copies(general, rules.numerosity[rule])
            rules.remove_copies(rule, rules.numerosity[rule], SUBSUMED)
            revote(rules, rule, settings)
            revote(rules, general, settings)
    acting.prune()
