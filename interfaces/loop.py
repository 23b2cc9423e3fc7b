"""The one loop that every run, window, test and environment goes through."""

import math
from collections.abc import Sequence

from animat.files.errors import InputError
from animat.interfaces.agent import Agent
from animat.interfaces.alarm import Alarm
from animat.interfaces.metrics import (
    EPISODES,
    LEARNING_PROBLEMS,
    REWARD,
    RULES,
    SCORED_STEPS,
    SUCCESSES,
    SUMMED_ERROR,
    TRIAL_REWARD,
    TRIAL_SCORE,
    TRIAL_STEPS,
    TRIALS,
)
from animat.interfaces.world import World
from animat.jit.state import State, kernel

MAX_REWARD = 1e100


class Loop(State):
    saved = ("world", "agents", "alarms", "steps", "sensed")

    world: World
    agents: tuple[Agent, ...]
    alarms: tuple[Alarm, ...]
    steps: int
    sensed: bool  # the detectors have already posted for the coming step

    def __init__(self, world: World, agents: Sequence[Agent]) -> None:
        self.world, self.agents, self.alarms = world, tuple(agents), ()

    def restored(self) -> None:
        self.check("steps", 0, 2**62)

    @kernel
    def run(self, steps: int) -> bool:
        """Take some steps. Stop early, and say so, if an alarm rings."""
        for agent in self.agents:
            if not abs(agent.bonus) <= MAX_REWARD:
                agent.bonus = 0.0
                raise InputError("the reward is not a finite number: a bonus should be within 1e100 of 0")
        for _ in range(steps):
            self.step()
            ringing = False
            for alarm in self.alarms:
                ringing |= alarm.rings(self.world.counts, self.steps)
            if ringing:
                return True
        return False

    def step(self) -> None:
        agents = self.agents
        self.sense()
        for agent in agents:
            agent.controller.decide()
        mover = self.steps % len(agents) if len(agents) > 1 else 0  # each robot in turn moves first
        for _ in range(len(agents)):
            agents[mover].act()
            mover = mover + 1 if mover + 1 < len(agents) else 0
        self.world.advance()
        self.sensed = False
        for robot in range(len(agents)):
            self.conclude(robot)
        if self.world.due:
            self.world.renew()
        self.steps += 1

    def sense(self) -> None:
        if not self.sensed:
            for agent in self.agents:
                agent.sense()
            self.sensed = True

    def conclude(self, robot: int) -> None:
        """Pay a robot, let it learn, and begin its next episode if this one is over."""
        agent = self.agents[robot]
        status, reward = agent.status, agent.reward.earned() + agent.bonus
        if not math.isfinite(reward):
            raise InputError("the reward is not a finite number")
        if agent.ending:
            status.terminated, status.truncated, status.succeeded = True, False, agent.succeeding
        agent.last_reward, agent.bonus = reward, 0.0
        agent.trail.extend(self.steps, status, agent.controller.output.commands[0], reward)
        if status.truncated:
            agent.sense()
        exploring = agent.controller.exploring
        agent.controller.learn(reward, status.terminated, status.truncated)
        self.count(robot, exploring)
        if status.terminated or status.truncated:
            agent.episode_steps, agent.episode_reward = 0, 0.0
            self.world.restart(robot)
        if agent.ending:  # a world with no ends of its own would never clear them
            agent.ending = status.terminated = status.succeeded = False

    def count(self, robot: int, exploring: bool) -> None:
        agent, counts = self.agents[robot], self.world.counts
        agent.episode_steps += 1
        agent.episode_reward += agent.last_reward
        counts[robot, REWARD] += agent.last_reward
        counts[robot, RULES] = agent.controller.size
        if not exploring:
            counts[robot, SCORED_STEPS] += 1
            counts[robot, SUMMED_ERROR] += agent.controller.error
        if agent.status.terminated or agent.status.truncated:
            counts[robot, EPISODES] += 1
            if exploring:
                counts[robot, LEARNING_PROBLEMS] += 1
            else:
                counts[robot, TRIALS] += 1
                counts[robot, TRIAL_STEPS] += agent.episode_steps
                counts[robot, TRIAL_REWARD] += agent.episode_reward
                counts[robot, SUCCESSES] += agent.status.succeeded
                counts[robot, TRIAL_SCORE] += agent.status.score
