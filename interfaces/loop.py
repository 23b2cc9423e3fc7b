"""The one loop that every run, window, test and environment goes through."""

import math
from collections.abc import Sequence

from animat.files.errors import InputError
from animat.interfaces.agent import Agent
from animat.interfaces.alarm import Alarm
from animat.interfaces.episodes import Referee
from animat.interfaces.metrics import REWARD, RULES, SCORED_STEPS, SUMMED_ERROR
from animat.interfaces.world import World
from animat.jit.state import State, bounded, kernel

MAX_REWARD = 1e100


class Loop(State):
    saved = ("world", "agents", "referees", "alarms", "steps", "sensed")

    world: World
    agents: tuple[Agent, ...]
    referees: tuple[Referee, ...]  # one for each agent
    alarms: tuple[Alarm, ...]
    steps: int = bounded(0, 2**62)
    sensed: bool  # the detectors have already posted for the coming step

    def __init__(self, world: World, agents: Sequence[Agent]) -> None:
        self.world, self.agents, self.alarms = world, tuple(agents), ()
        self.referees = tuple(Referee(agent, robot) for robot, agent in enumerate(agents))

    @kernel
    def run(self, steps: int) -> bool:
        """Take some steps. Stop early, and say so, if an alarm rings or a referee asks."""
        for agent in self.agents:
            if not abs(agent.bonus) <= MAX_REWARD:
                agent.bonus = 0.0
                raise InputError("the reward is not a finite number: a bonus should be within 1e100 of 0")
        for _ in range(steps):
            ringing = self.step()
            for alarm in self.alarms:
                ringing |= alarm.rings(self.world.counts, self.steps)
            if ringing:
                return True
        return False

    def step(self) -> bool:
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
        halting = False
        for robot in range(len(agents)):
            halting |= self.conclude(robot)
        if self.world.due:
            self.world.renew()
        self.steps += 1
        return halting

    def sense(self) -> None:
        if not self.sensed:
            for agent in self.agents:
                agent.sense()
            self.sensed = True

    def conclude(self, robot: int) -> bool:
        """Pay a robot, let it learn, and begin its next episode if this one is over."""
        agent, referee, counts = self.agents[robot], self.referees[robot], self.world.counts
        status, controller, reward = agent.status, agent.controller, agent.reward.earned() + agent.bonus
        if not math.isfinite(reward):
            raise InputError("the reward is not a finite number")
        agent.last_reward, agent.bonus = reward, 0.0
        halting = referee.follow(counts, reward)
        agent.trail.extend(self.steps, status, controller.output.commands[0], reward)
        by_chance = controller.at_random or controller.output.explored[0]
        agent.trail.note_exploring(self.steps, by_chance and not controller.frozen, status.bumped)
        if status.truncated:
            agent.sense()
        exploring = controller.exploring
        controller.learn(reward, status.terminated, status.truncated)
        counts[robot, REWARD] += reward
        counts[robot, RULES] = controller.size
        if not exploring:
            counts[robot, SCORED_STEPS] += 1
            counts[robot, SUMMED_ERROR] += controller.error
        if status.terminated or status.truncated:
            referee.end(counts, exploring)
            if referee.final:
                self.world.due = False
            else:
                self.world.restart(robot)
            if agent.ending or referee.limit:  # A world with no ends of its own would never clear these.
                agent.ending = status.terminated = status.truncated = status.succeeded = False
        return halting

    def cut_off(self, robot: int) -> None:
        """End a robot's episode between steps, as a run that is stopped does. The world stays as it is."""
        if self.agents[robot].episode_steps:
            self.referees[robot].end(self.world.counts, self.agents[robot].controller.exploring)
