"""When to explore, and when to exploit."""

from animat.cfs.xcs.population.figures import MAX_COUNT
from animat.cfs.xcs.settings import XcsSettings
from animat.jit.random import Stream
from animat.jit.state import State, bounded


class Exploration(State):
    saved = ("steps", "wait", "under_way", "exploring", "imposed")

    steps: int = bounded(0, MAX_COUNT)
    wait: int = bounded(0, MAX_COUNT)  # steps since the last positive reward
    under_way: bool  # an episode has begun, and its purpose is settled
    exploring: bool
    imposed: bool  # the caller has settled the coming step

    def advance(self, settings: XcsSettings, stream: Stream) -> None:
        """Settle the purpose of the coming step."""
        if not self.imposed and (settings.by_step or not self.under_way):
            if 0 < settings.patience < self.wait:
                self.exploring = True
            elif settings.alternate:
                self.exploring = not self.exploring
            else:
                self.exploring = stream.chance(self.probability(settings))
        self.under_way, self.imposed = True, False
        self.steps += 1

    def impose(self, exploring: bool) -> None:
        self.exploring, self.imposed = exploring, True

    def probability(self, settings: XcsSettings) -> float:
        remaining = max(0.0, 1 - self.steps / settings.changeover_steps) if settings.changeover else 0.0
        return remaining + (1 - remaining) * settings.explore_probability
