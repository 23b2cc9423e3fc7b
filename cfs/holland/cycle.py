"""Holland's classifier system: the six steps of its cycle.

1. The input interface: each detector posts its tagged message. The loop does this, before `decide`.
2. Every rule is matched against the whole list.
3. Satisfied rules bid. The list is cleared, and the winners' messages are posted on it.
4. The output interface: each effector takes its messages off the list, draws one by bid, and acts.
   The loop does this too, between `decide` and `learn`.
5. The bucket brigade pays. Internal messages stay for the next cycle.
6. The genetic algorithm breeds.
"""

import math

from animat.cfs.holland.classifiers import MAX_STRENGTH
from animat.cfs.holland.system import System
from animat.cfs.output_interface import HIGHEST
from animat.files.errors import InputError
from animat.jit.state import kernel, virtual


class Holland(System):
    @kernel
    def decide(self) -> None:
        self.begin()
        self.match_and_bid()  # steps 2 and 3
        self.auction.hold()
        self.auction.post()
        self.awaiting_effectors = True

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        if not math.isfinite(reward):
            raise InputError("the reward is not a finite number")
        self.enlist()
        if not self.frozen:
            self.pay(min(max(reward, -MAX_STRENGTH), MAX_STRENGTH), terminated, truncated)  # step 5
            self.breed()  # step 6
        if terminated or truncated:
            self.bus.expire()
        self.size = self.population.count

    def begin(self) -> None:
        self.journal.listening = self.recording
        if self.journal.listening:
            self.journal.began()
        if self.frozen:
            self.output.conflict.power, self.output.conflict.exploration = HIGHEST, 0.0
            self.output.let_go()
            return
        if not self.covered:
            self.cover()
        robots = len(self.sharers.brigades)
        self.exploration.set_terms(self.planned_steps, robots)
        self.brigade.planned_steps, self.brigade.shared = self.planned_steps, robots > 1
        self.population.clock += 1

    def match_and_bid(self) -> None:
        self.pools.situation.read(self.bus)
        self.pools.collect()

    @kernel
    def obey(self) -> None:
        """Step 4, where there is no loop to do it."""
        self.output.take_all()
        self.enlist()

    @virtual
    @kernel
    def enlist(self) -> None:
        """The rules whose messages were obeyed or kept become active, and pledge their bids."""
        if self.awaiting_effectors:
            self.awaiting_effectors = False
            self.brigade.enlist(self.frozen)
            if self.journal.listening:
                self.journal.obeyed()

    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        if self.journal.listening:
            self.journal.rewarded(reward)
        self.exploration.note(reward, terminated or truncated)
        if truncated and not terminated:  # what would have been bid next stands in for the steps cut off
            self.match_and_bid()
        self.brigade.pay(reward, terminated, truncated)

    @virtual
    @kernel
    def breed(self) -> None:
        """A subclass may override this, in plain Python too."""
        self.discovery.breed()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if ignored := {"begin", "match_and_bid", "pay"} & vars(cls).keys():
            hint = "override `decide`, `learn`, `cover` or `breed`"
            raise TypeError(f"compiled code would not call {cls.__name__}.{min(ignored)}; {hint}")
