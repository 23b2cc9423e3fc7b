"""For each situation that the robot has met, its nearest miss and its longest stall.

This is MAP-Elites (Mouret and Clune, 2015), with what the robot senses and chooses as the niches. Keeping one
trial for each niche stops the search from spending itself on one kind of near miss.
"""

from animat.jit.arrays import Floats2D, Ints, Ints2D, floats, ints
from animat.jit.random import Stream
from animat.jit.state import State, kernel
from animat.scenarios.hunting.lookout import GAP, STALL, Lookout
from animat.sim.geometry.capsules import FAR

NICHES = 1 << 13
NEAREST, STALLED, RAREST = range(3)  # what a trial may be picked for


class Archive(State):
    stream: Stream
    visits: Ints  # to each niche
    dangers: Floats2D  # [NEAREST or STALLED, niche]: the most so far
    trials: Ints2D  # the trial that was so dangerous
    steps: Ints2D  # and the step of that trial
    picks: Ints2D  # how often it has been picked since
    met: Ints  # the niches that have been visited
    count: int  # of those
    trial: int  # the one last picked
    step: int

    def __init__(self, stream: Stream) -> None:
        self.stream, self.visits, self.met = stream, ints(NICHES), ints(NICHES)
        self.dangers = floats(2, NICHES) - FAR
        self.trials, self.steps, self.picks = ints(2, NICHES), ints(2, NICHES), ints(2, NICHES)

    @kernel
    def note(self, trial: int, lookout: Lookout) -> bool:
        """Take in the trial that the lookout has just followed. Says whether any niche keeps it."""
        kept = False
        for step in range(lookout.steps):
            niche = lookout.situations[step] & (NICHES - 1)
            if not self.visits[niche]:
                self.met[self.count] = niche
                self.count += 1
            self.visits[niche] += 1
            for kind, danger in ((NEAREST, -lookout.path[step, GAP]), (STALLED, lookout.path[step, STALL])):
                if danger > self.dangers[kind, niche]:
                    self.dangers[kind, niche], self.picks[kind, niche], kept = danger, 0, True
                    self.trials[kind, niche], self.steps[kind, niche] = trial, step
        return kept

    @kernel
    def pick(self, aim: int, rivals: int) -> None:
        """Set `trial` and `step` by a tournament among niches, in which each pick wearies the winner."""
        kind, winner, best = STALLED if aim == STALLED else NEAREST, 0, -FAR
        for _ in range(rivals):
            niche = self.met[self.stream.below(self.count)]
            danger, weariness = self.dangers[kind, niche], 1 + self.picks[kind, niche] / 20
            if aim == RAREST:
                score = -self.visits[niche] * weariness
            else:
                score = danger / weariness if aim == STALLED else (danger - 0.01) * weariness
            if score > best:
                winner, best = niche, score
        self.picks[kind, winner] += 1
        self.trial, self.step = self.trials[kind, winner], self.steps[kind, winner]
