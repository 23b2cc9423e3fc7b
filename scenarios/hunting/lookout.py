"""Follow one robot step by step, and note how near it comes to failing."""

import numpy as np

from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.episodes import COLLISION, NO_OUTCOME, STUCK, TIMEOUT, Referee
from animat.interfaces.loop import Loop
from animat.jit.arrays import Floats, Floats2D, Ints, floats, ints
from animat.jit.bits import mix, wrapping_add
from animat.jit.state import State, kernel
from animat.sim.bodies.movers import advance_all
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.freespace import ROOMY

# The columns of a path. A row describes the robot just before a step.
X, Y, HEADING, GAP, STALL = range(5)

LONGEST = 20_000  # steps in a trial
_STALL_STRIDES = 2  # A stall lasts until the robot has moved so far.
_RETREADING = 200  # steps with no new cell; without them, a robot that covers little ground is only slow
_SUSPECT_CROSSINGS = 8  # A trial goes on while it has had no new cell in the time that so many would take.
_LEVELS = 4  # that a real reading is rounded to


class Lookout(State):
    loop: Loop
    arena: Arena
    referee: Referee
    stride: float  # the most metres that the robot goes in a step
    patience: int  # the steps after which a stall is a failure
    steps: int  # of the latest trial
    path: Floats2D
    situations: Ints  # at each step, a hash of what the robot sensed and what it chose
    scales: Floats  # of the real readings

    def __init__(self) -> None:
        self.path, self.situations = floats(LONGEST + 1, STALL + 1), ints(LONGEST + 1)

    def watch(self, loop: Loop, arena: Arena) -> None:
        self.loop, self.arena, self.referee = loop, arena, loop.referees[0]
        reals = (real for port in loop.agents[0].bus.layout.inputs for real in port.reals)
        self.scales = np.array([(_LEVELS - 0.5) / (real.high - real.low) for real in reals], float)

    @kernel
    def wait(self, steps: int) -> None:
        """Let the movers go on for a while, with the robot out of their way. It must be placed again."""
        arena = self.arena
        arena.bodies.put(arena.trackers[0].robot, FAR, 0.0)
        for _ in range(steps):
            advance_all(arena.bodies, arena.solids.coasts, arena.solids.movers)

    @kernel
    def gap(self) -> float:
        return self.arena.trackers[0].robot.gap(ROOMY)

    @kernel
    def follow(self, steps: int) -> int:
        """Take some steps, and more while the robot stalls. Gives the outcome of a failure, or NO_OUTCOME."""
        loop, referee, path = self.loop, self.referee, self.path
        status, counts, crossing = (
            referee.agent.status,
            self.arena.counts,
            self.arena.course.cell / self.stride,
        )
        x, y, stall, retreading, longest = status.x, status.y, 0, 0, 0
        for step in range(LONGEST):
            path[step, X], path[step, Y], path[step, HEADING] = status.x, status.y, status.heading
            path[step, GAP], path[step, STALL] = self.gap(), stall
            cells, stall = counts[0, referee.cells_counter], stall + 1
            loop.run(1)
            self.situations[step], self.steps = self._situation(), step + 1
            if max(abs(status.x - x), abs(status.y - y)) > _STALL_STRIDES * self.stride:
                x, y, stall = status.x, status.y, 0
            retreading = retreading + 1 if counts[0, referee.cells_counter] == cells else 0
            longest = max(longest, retreading)
            if status.bumped:
                return COLLISION
            if referee.succeeded:
                break
            if stall >= self.patience and referee.fewest_cells and not len(referee.chores):
                return STUCK
            if referee.idle or referee.outcome == STUCK:
                if longest >= min(_RETREADING, step // 3):
                    return STUCK
                return TIMEOUT if referee.has_goal else NO_OUTCOME
            if referee.outcome:
                return referee.outcome if referee.has_goal else NO_OUTCOME
            suspect = stall > 3 * _STALL_STRIDES or retreading > _SUSPECT_CROSSINGS * crossing
            if step + 1 >= steps and not (suspect and referee.fewest_cells):
                break
        return NO_OUTCOME

    def _situation(self) -> int:
        agent = self.referee.agent
        bus, hashed = agent.bus, agent.controller.output.commands[0]
        for row in range(len(bus.inputs)):
            for word in range(bus.inputs.shape[1]):
                hashed = wrapping_add(mix(hashed), bus.inputs[row, word])
        for real in range(len(self.scales)):
            hashed = wrapping_add(mix(hashed), int(bus.readings[real] * self.scales[real]))
        return mix(hashed)
