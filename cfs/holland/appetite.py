"""What the system has come to expect of rewards. It lets the other parts work at any scale of them."""

from animat.cfs.holland.tuning import Tuning
from animat.jit.state import State

REWARD_RATE = 0.01  # of the running mean of positive rewards
WAIT_RATE = 0.02  # of the running mean of waits


class Appetite(State):
    """A wait is a run of steps with no positive reward."""

    saved = ("usual_reward", "usual_wait", "wait")

    tuning: Tuning
    usual_reward: float  # 0 until there has been a positive one
    usual_wait: float
    wait: int  # so far

    def __init__(self, tuning: Tuning) -> None:
        self.tuning = tuning

    def note(self, reward: float) -> None:
        if reward <= 0:
            self.wait += 1
            return
        self.usual_reward += (reward - self.usual_reward) * (REWARD_RATE if self.usual_reward else 1.0)
        if self.wait:
            self.usual_wait += (self.wait - self.usual_wait) * (WAIT_RATE if self.usual_wait else 1.0)
            self.wait = 0

    def unit(self) -> float:
        return self.usual_reward if self.usual_reward else 1.0

    def punished(self, reward: float) -> bool:
        """Whether a reward is worse than a small cost."""
        return reward < -self.tuning.punishment * self.usual_reward

    def detoured(self) -> bool:
        return 0 < self.tuning.detour * max(self.usual_wait, 1.0) < self.wait

    def starving(self) -> bool:
        return 0 < self.tuning.patience < self.wait
