"""What moves in a world, copied out, so that it can stay on the screen after the simulation has gone on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from animat.cfs.bits.strings import unpack
from animat.interfaces.arena.detectors.bumper import Bumper
from animat.interfaces.arena.detectors.clearance import Clearance
from animat.interfaces.arena.detectors.floor import FloorSensors
from animat.interfaces.arena.detectors.range_finder import RangeFinder
from animat.interfaces.arena.detectors.ring import Ring
from animat.interfaces.arena.tasks.levels import levels_in
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.arena.world.figures import Figure
from animat.interfaces.tasks.corridor import Corridor
from animat.interfaces.tasks.gym import GymWorld
from animat.interfaces.tasks.multiplexer import Multiplexer
from animat.interfaces.tasks.task import Task
from animat.jit.arrays import Floats
from animat.scenarios.runs.simulation import Simulation
from animat.sim.geometry.scenery import Bounds
from animat.sim.geometry.shapes import Point
from animat.sim.maps.occupancy import OccupancyMap

SENSING_ROBOTS = 24  # more scans than this would only hide the room


Pose = tuple[float, float, float]  # x, y, and the heading in radians


@dataclass(frozen=True)
class Scan:
    """What one range finder last read."""

    finder: RangeFinder
    readings: Floats  # by sector
    ranges: Floats  # by beam


@dataclass(frozen=True, eq=False)
class Scenery:
    """What stands still in an arena. There is a new one after each edit or change of course."""

    course: str
    bounds: Bounds
    map: OccupancyMap | None
    figures: list[Figure]


@lru_cache(4)
def _scenery(world: ArenaWorld, version: int) -> Scenery:
    return Scenery(world.course.name, world.bounds, world.map, world.fixed_figures())


@dataclass
class Moment:
    steps: int
    poses: list[Pose]
    bumped: list[bool]
    scans: dict[int, list[Scan]] = field(default_factory=dict)  # by robot
    scenery: Scenery | None = None
    figures: Sequence[Figure] = ()  # of what moves, but for the robots
    feelers: dict[int, list[tuple[Point, bool]]] = field(default_factory=dict)  # switches and floor sensors
    levels: dict[int, dict[str, float]] = field(default_factory=dict)  # by robot, and then by name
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
    bumped: bool


def capture(simulation: Simulation, focus: int = 0) -> Moment:
    """It only reads: the scans are those of the latest sensing."""
    world = simulation.world
    poses = [(status.x, status.y, status.heading) for status in world.statuses]
    moment = Moment(simulation.steps, poses, [status.bumped for status in world.statuses])
    if isinstance(world, ArenaWorld):
        moment.scenery, moment.figures = _scenery(world, world.version), world.loose_figures()
        for robot in range(len(poses)) if len(poses) <= SENSING_ROBOTS else (focus,):
            moment.levels[robot] = levels_in(world, robot)
            detectors = simulation.agents[robot].detectors
            moment.feelers[robot] = [
                f for d in detectors if isinstance(d, FloorSensors | Bumper) for f in d.feelers()
            ]
            finders = [d for d in detectors if isinstance(d, Ring | Clearance)]
            if not (simulation.steps or simulation.loop.sensed):
                finders = []  # before the first sensing, their readings of 0 would look like walls all round
            moment.scans[robot] = [Scan(finder, finder.readings.copy(), finder.ranges) for finder in finders]
    elif isinstance(world, Task):
        moment.bits = unpack(world.shown[0], world.observation.width)
        reals = world.seen if isinstance(world, GymWorld) else world.readings
        moment.reals = tuple(np.asarray(reals, float).ravel().tolist())
        if isinstance(world, Multiplexer | Corridor):
            moment.answer = world.cue if isinstance(world, Corridor) else world.answer
    return moment
