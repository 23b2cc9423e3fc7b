"""The genetic algorithm: it breeds among the partners that have just been paid."""

from animat.cfs.holland.bitmaps import nth_member
from animat.cfs.holland.classifiers import BREEDING
from animat.cfs.holland.constants import TOURNAMENT, WINDFALL
from animat.cfs.holland.discovery.turnover import Discovery
from animat.cfs.holland.matching import Situation
from animat.cfs.holland.partners import Partners
from animat.cfs.holland.tags import NONE
from animat.jit.bits import bit
from animat.jit.state import kernel


class NicheGenetics(Discovery):
    """A child keeps its parent's action, and still matches the situation in which its parent was active.

    More are bred where the partners' bid was far off. A child starts with no strength, so it changes no
    decision until it has earned some.
    """

    @kernel
    def breed(self) -> None:
        rules = self.rules
        for past in self.turnover.brigade.rounds:
            if past.just_settled:
                partners = past.channels[self.stream.below(rules.tags.internal + int(rules.memory))]
                if self.stream.chance(rules.settings.breeding * (1 + abs(partners.relative_error))):
                    self.turnover.remove_bankrupt(partners)
                    if partners.count:
                        self.breed_from(partners, past.situation)

    def breed_from(self, partners: Partners, situation: Situation) -> None:
        rules = self.rules
        parent, mate, point = self.tournament(partners), NONE, 0
        rules.copy(rules.draft, parent)
        if self.stream.chance(rules.settings.crossover):
            mate, point = self.tournament(partners), self.random_position()
            if not self.cross(mate, point):
                return
        if self.observer.listening:
            self.observer.conceived(parent, mate, point)
        if mate == NONE and partners.relative_error > WINDFALL:
            self.specify_in_full(situation)
        elif mate == NONE:
            self.flip(self.random_position(), situation)
        if rules.settings.mutation:
            self.mutate(situation)
        self.turnover.admit(0.0, BREEDING)

    def tournament(self, partners: Partners) -> int:
        """The highest bidder of a few partners."""
        bid, words, best = self.rules.bid, self.rules.matcher.words, NONE
        for _ in range(TOURNAMENT):
            rival = nth_member(partners.bitmap, words, self.stream.below(partners.count))
            best = rival if best == NONE or bid[rival] > bid[best] else best
        return best

    def random_position(self) -> int:
        """A payload position of the draft, counted through its conditions joined end to end."""
        rules, tags, payloads = self.rules, self.rules.tags, 0
        for condition in range(rules.conditions):
            payloads += tags.stop(rules.patterns, rules.row(rules.draft, condition)) - tags.width
        # The last condition that begins at or before the drawn place is the one that holds it.
        place, position = self.stream.below(payloads), 0
        for condition in range(rules.conditions):
            position = condition * tags.length + tags.width + place if place >= 0 else position
            place -= tags.stop(rules.patterns, rules.row(rules.draft, condition)) - tags.width
        return min(position, rules.conditions * tags.length - 1)  # in case there is no payload at all

    def cross(self, mate: int, point: int) -> bool:
        """One-point crossover. False if the parents do not read the same kinds of message at that point."""
        rules, tags, patterns = self.rules, self.rules.tags, self.rules.patterns
        cut = point // tags.length
        for condition in (0, cut):
            mine, theirs = rules.row(rules.draft, condition), rules.row(mate, condition)
            if (
                tags.of(patterns, mine) != tags.of(patterns, theirs)
                or rules.negated[mine]
                or rules.negated[theirs]
            ):
                return False
        rules.copy(rules.mate, mate)
        for condition in range(cut, rules.conditions):
            mine, theirs = rules.row(rules.draft, condition), rules.row(rules.mate, condition)
            patterns.cross(mine, theirs, point - condition * tags.length, tags.length)
            rules.negated[mine] = rules.negated[theirs]
        return True

    def flip(self, position: int, situation: Situation) -> None:
        """Change one position between `#` and the bit that the situation has there."""
        rules, patterns = self.rules, self.rules.patterns
        row, position = rules.row(rules.draft, position // rules.tags.length), position % rules.tags.length
        message = self.message_read(row, situation)
        if message != NONE:
            word, mask = position >> 6, bit(position)
            patterns.care[row, word] ^= mask
            patterns.value[row, word] = situation.bits[message, word] & patterns.care[row, word]

    def specify_in_full(self, situation: Situation) -> None:
        rules, tags = self.rules, self.rules.tags
        for row in range(rules.row(rules.draft, 0), rules.action_row(rules.draft)):
            message = self.message_read(row, situation)
            if message != NONE:
                rules.patterns.cover(
                    row, situation.bits, message, 0, tags.stop(rules.patterns, row), 0.0, self.stream
                )

    def mutate(self, situation: Situation) -> None:
        rules, tags, rate = self.rules, self.rules.tags, self.rules.settings.mutation
        for row in range(rules.row(rules.draft, 0), rules.action_row(rules.draft)):
            message = self.message_read(row, situation)
            if message != NONE:
                stop = tags.stop(rules.patterns, row)
                rules.patterns.mutate(row, situation.bits, message, tags.width, stop, rate, self.stream)

    def message_read(self, row: int, situation: Situation) -> int:
        """The message that a condition of the draft matches, or NONE if the condition is negated."""
        rules = self.rules
        if rules.memory and row != rules.row(rules.draft, 0) and rules.tags.of(rules.patterns, row) == NONE:
            self.attend_to_memory(row, situation)
        found = NONE
        for message in range(situation.count):
            found = message if rules.patterns.matches(row, situation.bits, message) else found
        return NONE if rules.negated[row] else found

    def attend_to_memory(self, row: int, situation: Situation) -> None:
        """A condition with no tag comes to ask for an internal message, or for the lack of one."""
        rules, tags, patterns, found = self.rules, self.rules.tags, self.rules.patterns, False
        patterns.care[row, 0] |= tags.mask
        patterns.value[row, 0] = patterns.value[row, 0] & ~tags.mask | tags.internal_tag
        for message in range(situation.count):
            found |= patterns.matches(row, situation.bits, message)
        rules.negated[row] = not found
