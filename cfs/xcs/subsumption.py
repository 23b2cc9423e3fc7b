"""Subsumption: an accurate, experienced rule takes the place of those that it includes."""

from animat.cfs.xcs.action_set import ActionSet
from animat.cfs.xcs.deletion import revote
from animat.cfs.xcs.parameters import Parameters
from animat.cfs.xcs.population import NONE, Population
from animat.jit.compiler import jitable


@jitable
def could_subsume(rules: Population, rule: int, threshold: float, parameters: Parameters) -> bool:
    return bool(
        (rules.experience[rule] > parameters.subsumption_threshold) & (rules.error[rule] <= threshold)
    )


@jitable
def subsumer(acting: ActionSet, child: int, threshold: float, parameters: Parameters) -> int:
    """The most numerous member that subsumes a child, or NONE."""
    rules, found, most = acting.rules, NONE, 0
    for member in range(acting.count):
        rule = acting.members[member]
        eligible = could_subsume(rules, rule, threshold, parameters) & (rules.numerosity[rule] > most)
        if eligible and rules.includes(rule, child):
            found, most = rule, rules.numerosity[rule]
    return found


@jitable
def subsume_action_set(acting: ActionSet, threshold: float, parameters: Parameters) -> None:
    rules, general = acting.rules, NONE
    for member in range(acting.count):
        rule = acting.members[member]
        if could_subsume(rules, rule, threshold, parameters) and (
            general == NONE or rules.breadth(rule) > rules.breadth(general)
        ):
            general = rule
    if general == NONE:
        return
    for member in range(acting.count):
        rule = acting.members[member]
        if rules.includes(general, rule) and rule != general and not rules.protected[rule]:
            rules.add_copies(general, rules.numerosity[rule])
            rules.add_copies(rule, -rules.numerosity[rule])
            revote(rules, rule, parameters)
            revote(rules, general, parameters)
    acting.prune()
