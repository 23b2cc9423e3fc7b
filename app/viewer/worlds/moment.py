"""What moves in a world, copied out, so that it can stay on the screen after the simulation has gone on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from animat.cfs.bits.strings import unpack
from animat.interfaces.arena.detectors.clearance import Clearance
from animat.interfaces.arena.detectors.range_finder import RangeFinder
from animat.interfaces.arena.detectors.ring import Ring
from animat.interfaces.arena.errands.errands import Sighting, levels_in, things_in
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.tasks.corridor import Corridor
from animat.interfaces.tasks.gym import GymWorld
from animat.interfaces.tasks.multiplexer import Multiplexer
from animat.interfaces.tasks.task import Task
from animat.jit.arrays import Floats, Floats2D, floats
from animat.scenarios.runs.simulation import Simulation
from animat.sim.geometry.regions import RegionSettings
from animat.sim.geometry.scenery import Bounds
from animat.sim.geometry.shapes import Outline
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
    regions: list[tuple[RegionSettings, list[int]]]  # each with the robots whose goal it is
    outlines: list[Outline]


@lru_cache(4)
def _scenery(world: ArenaWorld, version: int) -> Scenery:
    goals = [world.goals(robot) for robot in range(len(world.radii))]
    regions = [(region, [n for n, own in enumerate(goals) if region in own]) for region in world.regions]
    return Scenery(
        world.course.name, world.bounds, world.map, regions, [*world.outlines(moving=False).values()]
    )


@dataclass
class Moment:
    steps: int
    poses: list[Pose]
    bumped: list[bool]
    scans: dict[int, list[Scan]] = field(default_factory=dict)  # by robot
    scenery: Scenery | None = None
    movers: dict[str, Outline] = field(default_factory=dict)
    food: Floats2D = field(default_factory=lambda: floats(0, 2))
    things: Sequence[Sighting] = ()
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
        moment.scenery, moment.things = _scenery(world, world.version), things_in(world)
        moment.movers, moment.food = world.outlines(moving=True), world.food
        for robot in range(len(poses)) if len(poses) <= SENSING_ROBOTS else (focus,):
            moment.levels[robot] = levels_in(world, robot)
            finders = [d for d in simulation.agents[robot].detectors if isinstance(d, Ring | Clearance)]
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
