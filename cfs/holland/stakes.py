"""Stakes: each rule's part of the next profit or loss. Sutton and Barto call them eligibility traces."""

from animat.cfs.bits.matching import aligned
from animat.cfs.holland.bitmaps import members
from animat.cfs.holland.classifiers import Classifiers
from animat.cfs.holland.constants import LEAST_STAKE
from animat.cfs.holland.partners import Partners
from animat.jit.arrays import Flags, Floats, flags, floats
from animat.jit.bits import WORD
from animat.jit.lanes import LANES, load, maximum, minimum, spread, store, true_lanes, where
from animat.jit.state import State, bounded


class Stakes(State):
    """They belong to one channel. The partners' stakes add up to 1, and those of earlier partners fade."""

    saved = ("stake", "lapsed")

    rules: Classifiers
    stake: Floats = bounded(0, 1)  # by slot
    lapsed: bool  # the episode has ended, so no earlier partner keeps its stake
    held: Flags  # for each word of a bitmap, whether any of its 64 rules has a stake

    def __init__(self, rules: Classifiers) -> None:
        self.rules, self.stake = rules, aligned(floats(len(rules.bid)))
        self.held = flags(len(rules.bid) // WORD)

    def renew(self, partners: Partners, head_start: float, fading: float) -> None:
        """A partner's stake is in proportion to its pledge plus a head start. Any other rule's fades."""
        scale = 1 / (partners.pledged + head_start * partners.count)
        fading, self.lapsed = 0.0 if self.lapsed else fading, False
        for word in range(self.rules.matcher.words):
            if partners.bitmap[word] or self.held[word]:
                largest = spread(0.0)
                for slot in range(WORD * word, WORD * word + WORD, LANES):
                    faded = fading * load(self.stake, slot)
                    fresh = minimum(scale * (load(partners.pledges, slot) + head_start), 1.0)
                    kept = where(faded > LEAST_STAKE, faded, 0.0)
                    stake = where(members(partners.bitmap[word], slot), fresh, kept)
                    store(self.stake, slot, stake)
                    largest = maximum(largest, stake)
                self.held[word] = true_lanes(largest > 0.0) != 0

    def pay(self, partners: Partners, profit: float, fee: float, rate: float) -> None:
        """Each rule gains its stake in the profit. Partners also pay a fee each, and share those."""
        fees = fee * partners.count
        for word in range(self.rules.matcher.words):
            if self.held[word]:
                for slot in range(WORD * word, WORD * word + WORD, LANES):
                    stake, active = load(self.stake, slot), members(partners.bitmap[word], slot)
                    gain = stake * profit + where(active, stake * fees - fee, 0.0)
                    self.rules.earn(slot, stake > 0.0, rate * gain)

    def restored(self) -> None:
        self.held[:] = self.stake.reshape(-1, WORD).any(axis=1)
