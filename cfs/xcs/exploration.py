"""When to explore, and when to exploit."""

from animat.cfs.xcs.parameters import Parameters
from animat.jit.random import Stream
from animat.jit.state import State


class Exploration(State):
    saved = ("steps", "wait", "under_way", "exploring", "imposed")

    steps: int
    wait: int  # steps since the last positive reward
    under_way: bool  # an episode has begun, and its purpose is settled
    exploring: bool
    imposed: bool  # the caller has settled the coming step

    def advance(self, parameters: Parameters, stream: Stream) -> None:
        """Settle the purpose of the coming step."""
        if not self.imposed and (parameters.by_step or not self.under_way):
            if parameters.alternate:
                self.exploring = not self.exploring
            else:
                self.exploring = stream.chance(self.probability(parameters))
        self.under_way, self.imposed = True, False
        self.steps += 1

    def impose(self, exploring: bool) -> None:
        self.exploring, self.imposed = exploring, True

    def probability(self, parameters: Parameters) -> float:
        if 0 < parameters.patience < self.wait:
            return 1.0
        remaining = max(0.0, 1 - self.steps / parameters.changeover_steps) if parameters.changeover else 0.0
        return remaining + (1 - remaining) * parameters.explore_probability
