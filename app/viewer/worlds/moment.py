"""What moves in a world, copied out, so that it can stay on the screen after the simulation has gone on."""

from dataclasses import dataclass, field

import numpy as np

from animat.cfs.bits.strings import unpack
from animat.interfaces.arena.clearance import Clearance
from animat.interfaces.arena.range_finder import RangeFinder
from animat.interfaces.arena.ring import Ring
from animat.interfaces.arena.world import ArenaWorld
from animat.interfaces.tasks.corridor import Corridor
from animat.interfaces.tasks.gym import GymWorld
from animat.interfaces.tasks.multiplexer import Multiplexer
from animat.interfaces.tasks.task import Task
from animat.jit.arrays import Floats, Floats2D, floats
from animat.scenarios.runs.simulation import Simulation
from animat.sim.geometry.shapes import Outline

SENSING_ROBOTS = 24  # more scans than this would only hide the room


Pose = tuple[float, float, float]  # x, y, and the heading in radians


@dataclass(frozen=True)
class Scan:
    """What one range finder last read."""

    finder: RangeFinder
    readings: Floats  # by sector
    ranges: Floats  # by beam


@dataclass
class Moment:
    steps: int
    poses: list[Pose]
    bumped: list[bool]
    scans: dict[int, list[Scan]] = field(default_factory=dict)  # by robot
    movers: dict[str, Outline] = field(default_factory=dict)
    food: Floats2D = field(default_factory=lambda: floats(0, 2))
    bits: str = ""  # on show in a small world
    reals: tuple[float, ...] = ()
    answer: int = 0  # the multiplexer's answer, or the corridor's cue


@dataclass(frozen=True)
class Outcome:
    """What came of the step that followed a moment."""

    command: int
    reward: float
    place: tuple[float, float]  # before any new episode began
    ended: bool


def capture(simulation: Simulation, focus: int = 0) -> Moment:
    """It only reads: the scans are those of the latest sensing."""
    world = simulation.world
    poses = [(status.x, status.y, status.heading) for status in world.statuses]
    moment = Moment(simulation.steps, poses, [status.bumped for status in world.statuses])
    if isinstance(world, ArenaWorld):
        moment.movers, moment.food = world.outlines(moving=True), world.food
        for robot in range(len(poses)) if len(poses) <= SENSING_ROBOTS else (focus,):
            finders = [d for d in simulation.agents[robot].detectors if isinstance(d, Ring | Clearance)]
            moment.scans[robot] = [Scan(finder, finder.readings.copy(), finder.ranges) for finder in finders]
    elif isinstance(world, Task):
        moment.bits = unpack(world.shown[0], world.observation.width)
        reals = world.seen if isinstance(world, GymWorld) else world.readings
        moment.reals = tuple(np.asarray(reals, float).ravel().tolist())
        if isinstance(world, Multiplexer | Corridor):
            moment.answer = world.cue if isinstance(world, Corridor) else world.answer
    return moment
