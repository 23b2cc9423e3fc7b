"""The births and deaths of a cycle, read from its journal."""

from animat.cfs.births import Birth, Death
from animat.cfs.xcs.population.actions import Actions
from animat.cfs.xcs.population.journal import BORN, CROSSED, DELETED, PARENT, Journal
from animat.cfs.xcs.text.notation import Parts, parts_in


def births_and_deaths(journal: Journal, actions: Actions) -> tuple[tuple[Birth, ...], tuple[Death, ...]]:
    """Breeding logs two parents and then each child: as crossed, and as born unless it was only a copy."""
    events = journal.events[: journal.count].tolist()
    rules = [(int(journal.ids[entry]), parts_in(journal, entry, actions)) for entry in range(journal.count)]
    births, deaths = [], []
    parents: list[tuple[int, Parts]] = []
    for entry, (event, (rule, parts)) in enumerate(zip(events, rules)):
        if event == PARENT:
            parents = [*parents[-1:], (rule, parts)]
        elif event == CROSSED:
            if events[entry - 1] != PARENT:  # the second child is a copy of the second parent
                parents = parents[::-1]
        elif event == BORN and entry and events[entry - 1] == CROSSED:
            births.append(_bred(rule, parts, rules[entry - 1][1], parents))
        elif event == BORN:
            births.append(Birth(rule, str(parts), "covering"))
        else:
            deaths.append(Death(rule, str(parts), "deleted" if event == DELETED else "subsumed"))
    return tuple(births), tuple(deaths)


def _bred(rule: int, child: Parts, crossed: Parts, parents: list[tuple[int, Parts]]) -> Birth:
    genes = [_genes(parts) for _, parts in parents]
    cuts, following = [], 0
    for position, gene in enumerate(_genes(crossed)):
        if gene != genes[following][position]:
            cuts.append(position)
            following = 1 - following
    mutated = [n for n, (before, after) in enumerate(zip(_genes(crossed), _genes(child))) if before != after]
    named = tuple((parent, str(parts)) for parent, parts in parents[: 2 if cuts else 1])
    return Birth(rule, str(child), "genetic", named, tuple(cuts), tuple(mutated))


def _genes(parts: Parts) -> list[object]:
    return [*parts.condition, *parts.intervals, *parts.amounts]
