"""Discovery as the textbook has it: random rules to begin with, and breeding over the whole list."""

from animat.cfs.holland.classifiers import BREEDING, FIRST_STRENGTH, RANDOM, VACANT
from animat.cfs.holland.discovery.turnover import Discovery
from animat.cfs.holland.tags import NONE
from animat.jit.bits import bit
from animat.jit.state import kernel


class BlindGenetics(Discovery):
    """It never looks at the messages, and it can reach any rule that can be written."""

    @kernel
    def add_random_rules(self, count: int) -> None:
        rules = self.rules
        for _ in range(count):
            for part in range(rules.conditions + 1):
                row, is_action = rules.row(rules.draft, part), part == rules.conditions
                for position in range(rules.tags.length):
                    self.draw_symbol(row, position, 1 / 3 if is_action else rules.settings.wildcards)
                rules.negated[row] = (
                    part > 0 and not is_action and self.stream.chance(rules.settings.negation)
                )
            self.turnover.admit(FIRST_STRENGTH, RANDOM)

    def draw_symbol(self, row: int, position: int, wildcards: float) -> None:
        patterns = self.rules.patterns
        patterns.specify(row, position, self.stream.below(2))
        if self.stream.chance(wildcards):
            patterns.care[row, position >> 6] &= ~bit(position)
            patterns.value[row, position >> 6] &= ~bit(position)

    @kernel
    def breed(self) -> None:
        """Two parents are drawn in proportion to strength, and the child starts with their mean."""
        rules, total = self.rules, 0.0
        if not (rules.settings.breeding and self.stream.chance(rules.settings.breeding)):
            return
        for rule in range(rules.capacity):
            total += self.fitness(rule)
        if total == 0:
            return
        parent, mate = self.roulette(total), self.roulette(total)
        rules.copy(rules.draft, parent)
        point = self.cross(mate) if self.stream.chance(rules.settings.crossover) else NONE
        if self.observer.listening:
            self.observer.conceived(parent, NONE if point == NONE else mate, point)
        self.mutate()
        self.turnover.admit((rules.strength[parent] + rules.strength[mate]) / 2, BREEDING)

    def fitness(self, rule: int) -> float:
        return max(self.rules.strength[rule], 0.0) if self.rules.id[rule] != VACANT else 0.0

    def roulette(self, total: float) -> int:
        point, chosen = self.stream.uniform() * total, 0
        for rule in range(self.rules.capacity):
            if point >= 0 and self.fitness(rule) > 0:
                point, chosen = point - self.fitness(rule), rule
        return chosen

    def cross(self, mate: int) -> int:
        """One-point crossover of the whole rule, conditions and action. Gives the point."""
        rules, length = self.rules, self.rules.tags.length
        rules.copy(rules.mate, mate)
        point = self.stream.below((rules.conditions + 1) * length)
        for part in range(rules.conditions + 1):
            mine, theirs = rules.row(rules.draft, part), rules.row(rules.mate, part)
            rules.patterns.cross(mine, theirs, point - part * length, length)
            if point <= part * length:
                rules.negated[mine] = rules.negated[theirs]
        return point

    def mutate(self) -> None:
        rules, rate = self.rules, self.rules.settings.mutation
        for part in range(rules.conditions + 1):
            row = rules.row(rules.draft, part)
            for position in range(rules.tags.length):
                if self.stream.chance(rate):
                    self.draw_symbol(row, position, 1 / 3)
            if 0 < part < rules.conditions and self.stream.chance(rate):
                rules.negated[row] = self.stream.chance(rules.settings.negation)
