"""The genetic algorithm over rule lists: it hands out lists, and is told their scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from animat.cfs.holland.notation import parse
from animat.cfs.holland.storage import KIND, options_of, read_entries
from animat.cfs.layout import Layout
from animat.cfs.pittsburgh.genes import Genome, Operators, bred
from animat.cfs.pittsburgh.settings import PittsburghSettings
from animat.cfs.rulefile import Rule, RuleFile
from animat.files.errors import InputError
from animat.jit.random import Stream


class Crossing(NamedTuple):
    """The child has the mother's rules before place `head`, and the father's after place `tail`."""

    mother: Genome
    father: Genome
    head: int
    tail: int
    child: Genome  # before any mutation


class Breeder:
    """Given rules to start from, it begins with them and their mutants. Protected ones join every list."""

    def __init__(
        self,
        settings: PittsburghSettings,
        start: RuleFile,
        layout: Layout,
        memory: bool | None,
        stream: Stream,
    ) -> None:
        self.settings, self.layout, self.stream = settings, layout, stream
        start = start.for_robot(KIND, layout)
        self.memory = memory = options_of(start).get("memory") == "yes" if memory is None else memory
        entries = read_entries(start, layout.length)
        self.protected = tuple(entry for entry in entries if entry.protected)
        given = tuple(bred(entry.classifier, entry.strength) for entry in entries if not entry.protected)
        self.room = settings.max_rules - len(self.protected)
        if max(1, len(given)) > self.room:
            raise InputError(
                f"{len(entries)} rules leave no room to evolve; raise pittsburgh.max_rules", start.source
            )
        conditions = len(entries[0].classifier.conditions) if entries else len(layout.inputs) + memory
        self.operators = Operators(layout, conditions, memory, settings.specified, stream)
        others = range(settings.population - bool(given))
        self.parents: list[Genome] = []  # the generation before, the best first
        self.crossing: Crossing | None = None  # the latest, for the viewer
        self.born = (
            [given, *(self.mutate(given) for _ in others)] if given else [self.random() for _ in others]
        )

    def random(self) -> Genome:
        return tuple(self.operators.random() for _ in range(1 + self.stream.below(self.room)))

    def genome(self, number: int) -> Genome:
        """Children are bred in order as they are asked for, so that the first can be scored meanwhile."""
        while len(self.born) <= number:
            child = self.select(self.parents)
            if self.stream.chance(self.settings.crossover):
                child = self.cross(child, self.select(self.parents))
            self.born.append(self.mutate(child))
        return self.born[number]

    @property
    def genomes(self) -> list[Genome]:
        return [self.genome(number) for number in range(self.settings.population)]

    def entries(self, number: int) -> Genome:
        """One list of the present generation."""
        return self.protected + self.genome(number)

    def rules(self, number: int) -> RuleFile:
        """The same as an ordinary file of Holland rules."""
        rules = (
            Rule(
                str(gene.classifier),
                {"strength": gene.strength}
                | ({"protected": "yes"} if gene.protected else {"origin": "breeding"}),
            )
            for gene in self.entries(number)
        )
        return RuleFile(KIND, tuple(rules), self.layout, options={"memory": "yes"} if self.memory else {})

    def rank(self, scores: dict[int, float], progress: float) -> list[int]:
        """Lists by number, the best first. A child wins a tie with the elite.

        Length costs nothing until the last third of the way: idle rules are what later changes build on.
        """
        cost = self.settings.parsimony * max(0, 3 * progress - 2) * abs(max(scores.values()))
        return sorted(scores, key=lambda n: (cost * len(self.genome(n)) - scores[n], -n))

    def breed(self, ranking: Sequence[int]) -> None:
        """Replace the generation, given all its numbers from the best to the worst."""
        self.parents = [self.genome(number) for number in ranking]
        self.born = self.parents[: self.settings.elite]

    def select(self, ranked: Sequence[Genome]) -> Genome:
        return ranked[min(self.stream.below(len(ranked)) for _ in range(self.settings.tournament))]

    def cross(self, mother: Genome, father: Genome) -> Genome:
        """The head of one list and the tail of the other. Each has its own cut, so lengths vary."""
        head, tail = self.stream.below(len(mother)), self.stream.below(len(father))
        within = self.stream.chance(self.settings.within_rules)
        joint = (
            (self.operators.cross(mother[head], father[tail]),) if within else (mother[head], father[tail])
        )
        self.crossing = Crossing(mother, father, head, tail, (*mother[:head], *joint, *father[tail + 1 :]))
        return self.crossing.child

    def mutate(self, genome: Genome) -> Genome:
        genes, stream, operators = list(dict.fromkeys(genome)), self.stream, self.operators
        changes = (operators.specialise, operators.generalise, operators.redirect, operators.reweigh)
        while stream.chance(self.settings.mutations / (1 + self.settings.mutations)):
            place, kind = stream.below(len(genes)), stream.below(len(changes) + 3)
            if kind < len(changes):
                genes[place] = changes[kind](genes[place])
            elif kind == len(changes):
                genes.insert(place, operators.random())
            elif kind == len(changes) + 1:  # an exception to a rule, which outbids it where both match
                genes.insert(place, operators.redirect(operators.specialise(genes[place])))
            elif len(genes) > 1:
                del genes[place]
        while len(genes) > self.room:
            del genes[stream.below(len(genes))]
        return tuple(genes)

    def remember(self) -> Any:
        lists, parents = ([_as_data(genome) for genome in group] for group in (self.born, self.parents))
        return {"stream": self.stream.counter, "lists": lists, "parents": parents}

    def recall(self, memo: Any) -> None:
        self.stream.counter = memo["stream"]
        self.born, self.parents = (
            [self._from_data(genes) for genes in group] for group in (memo["lists"], memo.get("parents", ()))
        )
        if self.settings.population not in (len(self.born), len(self.parents)):
            raise ValueError("the number of rule lists is not the population")

    def _from_data(self, genes: Any) -> Genome:
        genome = tuple(bred(parse(text, self.layout.length), float(strength)) for text, strength in genes)
        shapes = {len(gene.classifier.conditions) for gene in genome}
        if len(genome) > self.room or shapes != {self.operators.conditions}:
            raise ValueError("a rule list does not fit the settings")
        return genome


def _as_data(genome: Genome) -> list[tuple[str, float]]:
    return [(str(gene.classifier), gene.strength) for gene in genome]
