"""What an episode is, and how it turned out. Training, evaluation and Gymnasium all ask the referee."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from animat.interfaces.agent import Agent
from animat.interfaces.metrics import (
    EPISODES,
    LEARNING_PROBLEMS,
    SCORED_STEPS,
    SUCCESSES,
    TRIAL_REWARD,
    TRIAL_SCORE,
    TRIAL_STEPS,
    TRIALS,
    WINDOW,
)
from animat.jit.arrays import Floats, Floats2D, Ints, ints
from animat.jit.state import State, bounded

Outcome = Literal["goal", "collision", "timeout", "ended", "stuck"]
OUTCOMES = (None, *get_args(Outcome))
NO_OUTCOME, GOAL, COLLISION, TIMEOUT, ENDED, STUCK = range(len(OUTCOMES))

EPISODE_STEPS = 5000  # the length of an episode where nothing else sets one
# An unfinished episode has had a fair time once it is this many times as long as the mean trial.
_FAIR_MULTIPLE = 5
_SHORTEST_FAIR_TIME = 200  # steps
_MOST = 2**62


@dataclass(frozen=True)
class Job:
    """What a robot must do for an episode to be a success."""

    goal: bool = True  # it must reach a goal, or else only last without a collision
    chores: tuple[int, ...] = ()  # counters of work done, such as food eaten; it must do some
    cells_counter: int = 0
    fewest_cells: float = 0.0  # a window in which it visits fewer, and does no chore, is idle
    endless: bool = False  # the world may let an episode go on for longer than is fair


class Referee(State):
    """It follows one robot's episodes, cuts them off if asked, decides their outcomes and counts them."""

    saved = (
        *("outcome", "succeeded", "length", "first_collision", "x", "y"),
        *("collided_at", "cells_before", "work_before", "worked", "idle_windows", "idle"),
    )

    agent: Agent
    robot: int

    # Whoever runs the loop may set these.
    limit: int  # an episode is cut off after so many steps, or never if 0
    final: bool  # the run ends with this episode, so the robot stays where it ended
    watched: bool  # the loop returns at an episode's first collision and at its end

    # The job
    has_goal: bool
    chores: Ints
    cells_counter: int
    fewest_cells: float

    # The episode under way
    collided_at: int = bounded(0, _MOST)  # the step of its first collision, counted from 1
    cells_before: float  # the counters when its present window began
    work_before: float
    worked: bool
    idle_windows: int = bounded(0, _MOST)
    idle: bool  # its latest window was idle

    # The last episode that ended
    outcome: int = bounded(NO_OUTCOME, STUCK)
    succeeded: bool
    length: int = bounded(0, _MOST)
    first_collision: int = bounded(0, _MOST)
    x: float  # where it ended
    y: float

    def __init__(self, agent: Agent, robot: int) -> None:
        self.agent, self.robot, self.chores = agent, robot, ints(0)
        self.assign(Job())

    def assign(self, job: Job) -> None:
        self.job, self.has_goal = job, job.goal
        self.cells_counter, self.fewest_cells = job.cells_counter, job.fewest_cells
        if job.chores != tuple(self.chores):
            self.chores = np.array(job.chores, np.int64)

    def follow(self, counts: Floats2D, reward: float) -> bool:
        """Take note of a step, and end the episode if it is due. Says whether the loop should return."""
        agent, status = self.agent, self.agent.status
        agent.episode_steps += 1
        agent.episode_reward += reward
        if agent.ending:
            status.terminated, status.truncated, status.succeeded = True, False, agent.succeeding
        elif 0 < self.limit <= agent.episode_steps and not status.terminated:
            status.truncated = True
        if agent.episode_steps % WINDOW == 0:
            self._close_window(counts, WINDOW)
        collided = status.bumped and not self.collided_at
        if collided:
            self.collided_at = agent.episode_steps
        ended = status.terminated or status.truncated
        return (self.watched and (collided or ended)) or (self.final and ended)

    def _close_window(self, counts: Floats2D, steps: int) -> None:
        cells, work = counts[self.robot, self.cells_counter], self._work(counts)
        fewest = self.fewest_cells * steps / WINDOW
        self.idle = work == self.work_before and fewest > 0 and cells - self.cells_before < fewest
        self.idle_windows += self.idle
        self.worked |= work > self.work_before
        self.cells_before, self.work_before = cells, work

    def _work(self, counts: Floats2D) -> float:
        work = 0.0
        for counter in self.chores:
            work += counts[self.robot, counter]
        return work

    def end(self, counts: Floats2D, exploring: bool) -> None:
        """Decide how the episode turned out, and count it. One that was cut off is a trial like any other."""
        agent, status, robot = self.agent, self.agent.status, self.robot
        if agent.episode_steps < WINDOW:
            self._close_window(counts, agent.episode_steps)
        work = self._work(counts)
        did_chores = self.worked or work > self.work_before or len(self.chores) == 0
        self.outcome = self._outcome()
        self.succeeded = status.succeeded or (self.outcome == TIMEOUT and not self.has_goal and did_chores)
        self.length, self.first_collision = agent.episode_steps, self.collided_at
        self.x, self.y = status.x, status.y
        counts[robot, EPISODES] += 1
        if exploring:
            counts[robot, LEARNING_PROBLEMS] += 1
        else:
            counts[robot, TRIALS] += 1
            counts[robot, TRIAL_STEPS] += agent.episode_steps
            counts[robot, TRIAL_REWARD] += agent.episode_reward
            counts[robot, SUCCESSES] += self.succeeded
            counts[robot, TRIAL_SCORE] += status.score
        agent.episode_steps, agent.episode_reward = 0, 0.0
        self.cells_before, self.work_before = counts[robot, self.cells_counter], work
        self.collided_at, self.idle_windows, self.idle, self.worked = 0, 0, False, False

    def _outcome(self) -> int:
        status = self.agent.status
        if status.succeeded:
            return GOAL
        if (status.terminated and status.bumped) or (self.collided_at and not self.has_goal):
            return COLLISION
        if status.terminated:
            return ENDED
        mostly_idle = 2 * self.idle_windows > max(1, self.agent.episode_steps // WINDOW)
        return STUCK if self.idle or mostly_idle else TIMEOUT

    def count_overdue(self, gained: Floats, counts: Floats) -> None:
        """Add a failure to a span's gains if, at its end, the trial under way has had a fair time."""
        steps = counts[SCORED_STEPS] - counts[TRIAL_STEPS]
        usual = _FAIR_MULTIPLE * counts[TRIAL_STEPS] / counts[TRIALS] if counts[TRIALS] else WINDOW
        if self.job.endless and steps >= min(max(usual, _SHORTEST_FAIR_TIME), EPISODE_STEPS):
            gained[TRIALS] += 1
            gained[TRIAL_STEPS] += steps
