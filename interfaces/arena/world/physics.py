"""`world.physics: mujoco`: MuJoCo moves the robots and pucks, and all else in the arena works as before.

The drives still delay and limit the commands, as a robot's own electronics would. Before each step, the
obstacles near each body are copied into MuJoCo. After it, the poses and contacts are copied back.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import mujoco
import numpy as np

from animat.files.settings import Violation
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.robot import RobotSettings
from animat.sim.bodies.contacts import PRESSED
from animat.sim.bodies.drives import GRAVITY, Ackermann
from animat.sim.bodies.motion import Motion
from animat.sim.bodies.rigid import JOINTS, Chassis, model_text
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.table import MOVER, SCENERY

MAX_BODIES = 64
_LONGEST_TICK = 0.004  # seconds
_TYRES = 1.0  # their friction, for a robot with no `grip`
_DENSITY = 30  # kg for each square metre of a robot's square, where no model gives its mass
_THINNEST = 1e-4  # metres
_ASIDE = 1e9  # metres. What is not in the arena waits here
_BUMP, _JAM = (
    0.002,
    0.25,
)  # a step's mean force that is a collision, over the weight: on a solid, and on a puck
_CREEP = 0.02  # of a stride. Less than this, as in a turn on the spot, is not going ahead or back

# From the makers: kg, and the wheels' radius in metres. The Jackal has four wheels, and skids.
_MODELS: dict[str | None, dict[str, float]] = {
    "e-puck": {"mass": 0.15, "wheel_radius": 0.0205},
    "khepera3": {"mass": 0.69, "wheel_radius": 0.021},
    "thymio2": {"mass": 0.27, "wheel_radius": 0.021},
    "turtlebot3": {"mass": 1.0, "wheel_radius": 0.033},
    "jackal": {"mass": 17.0, "wheel_radius": 0.098, "track": 0.3756, "skid": 0.131},
}


def refusals(robots: Mapping[str, RobotSettings], pucks: int) -> Iterator[Violation]:
    if len(robots) + pucks > MAX_BODIES:
        yield ("world", "physics"), f"MuJoCo can move at most {MAX_BODIES} robots and pucks"
    for name, robot in robots.items():
        moving = [e.kind for e in robot.effectors if e.drives or hasattr(e, "plugin_class")]
        if len(moving) > 1 or not {*moving} <= {"drive", "wheels", "ackermann"}:
            cause = "MuJoCo turns real wheels, so it needs one of drive, wheels and ackermann, and no other"
            yield ("robots", name, "effectors"), cause


class Requests(Motion):
    """It only notes what a drive asks of the wheels."""

    def __init__(self, robot: Robot) -> None:
        self.robot, self.simulated = robot, True
        self.pieces: list[tuple[float, float, float]] = []

    def drive(self, speed: float, spin: float, seconds: float) -> bool:
        self.pieces.append((speed, spin, seconds))
        return True


class Physics(Task):
    """Its bodies are the table's first rows: the robots, and then the pucks."""

    def __init__(self, arena: Arena) -> None:
        self.arena, self.ticks = arena, math.ceil(arena.dt / _LONGEST_TICK - 1e-9)
        self.chassis = [_chassis(tracker.settings) for tracker in arena.trackers]
        self.requests = [Requests(tracker.robot) for tracker in arena.trackers]
        for tracker, requests in zip(arena.trackers, self.requests):
            tracker.motion = requests
        self._build(16)
        self.renew()

    def _build(self, capsules: int) -> None:
        bodies = self.arena.bodies
        pucks = bodies.extents[bodies.robots : bodies.pushable].tolist()
        text = model_text(self.chassis, pucks, capsules, self.arena.dt / self.ticks)
        self.model = model = mujoco.MjModel.from_xml_string(text)
        self.data = mujoco.MjData(model)
        names = [f"r{n}" for n in range(bodies.robots)] + [f"p{n}" for n in range(len(pucks))]
        self.firsts = [*(int(model.joint(f"{name} 1 0 0").qposadr[0]) for name in names), model.nq]
        self.rows = {model.geom(name).id: row for row, name in enumerate(names)}

    def renew(self) -> None:
        self.left: list[list[float] | None] = [None] * len(self.rows)  # each body's pose after the last step

    def restart(self, robot: int) -> None:
        self.left[robot] = None

    def advance(self) -> None:
        owners = self._copy_scenery()
        for row in range(len(self.rows)):
            self._copy_pose(row)
        controls = np.hstack([self._controls(*each) for each in zip(self.arena.trackers, self.requests)])
        forces: defaultdict[tuple[int, int], float] = defaultdict(float)  # by robot and the other's geom
        points, data = {}, self.data
        for tick in range(self.ticks):
            data.ctrl = controls[tick]
            mujoco.mj_step(self.model, data)
            for number, (one, other) in enumerate(data.contact.geom.tolist()):
                for own, met in ((one, other), (other, one)) if one else ():  # Geom 0 is the floor.
                    if own in self.rows and (address := data.contact.efc_address[number]) >= 0:
                        forces[self.rows[own], met] += data.efc_force[address] / self.ticks
                        points[self.rows[own], met] = data.contact.pos[number, :2].tolist()
        for row in range(len(self.rows)):
            self._take_pose(row)
        for (row, geom), force in forces.items():
            if row < len(self.chassis) and force > 0:
                self._press(row, owners[geom], points[row, geom], force / (self.chassis[row].mass * GRAVITY))

    def _copy_scenery(self) -> dict[int, tuple[int, int]]:
        """Gives the label and member that each geom stands for."""
        bodies, near = self.arena.bodies, {}
        around, stride = self.arena.trackers[0].robot.around, self._longest_stride()
        for row in np.flatnonzero(bodies.shown[: bodies.pushable]).tolist():
            x, y = bodies.xs[row], bodies.ys[row]
            count = around.gather(x, y, 1.0, 0.0, bodies.extents[row] + stride, row)
            for (a, b, *rest), owner in zip(around.capsules[:count].tolist(), around.owners.tolist()):
                if owner[0] in (SCENERY, MOVER):
                    near[round(x + a, 9), round(y + b, 9), *rest] = tuple(owner)
        if len(near) > self.model.nmocap:
            memo = self.remember()
            self._build(2 * len(near))
            self.recall(memo)
        model, data, first = self.model, self.data, self.model.ngeom - self.model.nmocap
        data.mocap_pos, model.geom_size[first:], model.geom_rbound[first:] = (
            (0, 0, 10),
            _THINNEST,
            2 * _THINNEST,
        )
        owners = {
            geom: (int(bodies.labels[row]), int(bodies.members[row])) for geom, row in self.rows.items()
        }
        for place, ((x, y, ux, uy, length, radius), owner) in enumerate(sorted(near.items())):
            data.mocap_pos[place] = x + ux * length / 2, y + uy * length / 2, 0
            data.mocap_quat[place] = np.array([1, -uy, ux, 0]) / math.sqrt(2)  # lays its axis along (ux, uy)
            model.geom_size[first + place, :2] = size = max(radius, _THINNEST), max(length / 2, _THINNEST)
            model.geom_rbound[first + place], owners[first + place] = sum(size), owner
        return owners

    def _longest_stride(self) -> float:
        tops = (drive.top_speed for tracker in self.arena.trackers for drive in tracker.drives)
        return 2 * max(tops, default=0.0) * self.arena.dt + 0.01

    def _copy_pose(self, row: int) -> None:
        """A body that has been put somewhere else starts there at rest. One that has drifted only turns."""
        bodies, left, first = self.arena.bodies, self.left[row], self.firsts[row]
        x, y = (bodies.xs[row], bodies.ys[row]) if bodies.shown[row] else (_ASIDE, 1000.0 * row)
        heading = self.arena.trackers[row].robot.heading if row < bodies.robots else 0.0
        places, velocities = self.data.qpos[first : self.firsts[row + 1]], self.data.qvel[first:]
        if left is None or left[:2] != [x, y]:
            places[:] = velocities[: len(places)] = 0
            places[:JOINTS] = x, y, 0, heading
        elif turn := heading - left[2]:
            velocity = complex(*velocities[:2]) * complex(math.cos(turn), math.sin(turn))
            places[JOINTS - 1], velocities[:2] = places[JOINTS - 1] + turn, (velocity.real, velocity.imag)

    def _controls(self, tracker: Tracker, requests: Requests) -> Any:
        """For each tick, the rates of a robot's wheels and, for a car, its steering."""
        number, body = tracker.robot.number, tracker.settings
        chassis, pieces, requests.pieces = (
            self.chassis[number],
            requests.pieces or [(0, 0, self.arena.dt)],
            [],
        )
        speeds, spins, seconds = np.transpose(pieces)
        # A tick in which the request changes gets some of each.
        times, ends = np.linspace(0, self.arena.dt, self.ticks + 1), np.cumsum([0, *seconds])
        speed, spin = (
            np.diff(np.interp(times, ends, np.cumsum([0, *rates * seconds]))) / times[1]
            for rates in (speeds, spins)
        )
        half_track = (
            body.track or chassis.track
        ) / 2  # A skidding robot takes its wheels to be further apart.
        columns = [
            (speed - math.copysign(half_track, y) * spin) / chassis.wheel_radius
            for _, y in chassis.wheels
            if y
        ]
        for car in (drive for drive in tracker.drives if isinstance(drive, Ackermann)):
            front = self.model.body(f"r{number} wheel 2")
            front.pos[0], angle = (
                car.wheelbase.value,
                -car.steering if tracker.robot.swapped else car.steering,
            )
            columns += [speed / math.cos(angle) / chassis.wheel_radius, np.full(self.ticks, angle)]
        grip = tracker.dial(body, "grip").value
        for wheel in range(len(chassis.wheels)):
            self.model.geom(f"r{number} wheel {wheel}").friction[0] = grip if grip < _ASIDE else _TYRES
        return np.column_stack(columns)

    def _take_pose(self, row: int) -> None:
        bodies, first = self.arena.bodies, self.firsts[row]
        x, y, _, heading = self.data.qpos[first : first + JOINTS].tolist()
        if row >= bodies.robots:
            if bodies.shown[row]:
                bodies.xs[row], bodies.ys[row] = x, y
            self.left[row] = [x, y, 0.0]
            return
        robot = self.arena.trackers[row].robot
        step, ahead = robot.step, robot.to_own(x, y)[0]
        step.dx, step.dy, step.turned = (
            x - robot.x,
            y - robot.y,
            math.remainder(heading - robot.heading, math.tau),
        )
        step.distance = math.hypot(step.dx, step.dy)
        step.ahead = math.copysign(step.distance, ahead) if abs(ahead) > _CREEP * robot.stride else 0.0
        robot.put(x, y)
        robot.face(heading)
        self.left[row] = [x, y, robot.heading]

    def _press(self, row: int, owner: tuple[int, int], point: list[float], weights: float) -> None:
        robot = self.arena.trackers[row].robot
        robot.contacts.add(*owner, PRESSED, *robot.to_own(*point))
        robot.step.bumped |= weights > (_JAM if owner[0] >= 0 else _BUMP)

    def remember(self) -> Any:
        return [self.data.qpos.tolist(), self.data.qvel.tolist(), [*self.left]]

    def recall(self, memo: Any) -> None:
        self.data.qpos, self.data.qvel, self.left = memo[0], memo[1], [*memo[2]]


def _chassis(robot: RobotSettings) -> Chassis:
    outline, half = robot.outline, robot.outline.half_width
    keys = {
        "mass": _DENSITY * 4 * half * outline.extent,
        "wheel_radius": half / 3,
        "track": robot.track or 2 * half,
    }
    wheelbase = getattr(robot.wheels, "wheelbase", 0.0)
    model = {
        key: value for key, value in _MODELS.get(robot.model, {}).items() if not (wheelbase and key == "skid")
    }
    return Chassis(outline, **keys | model, wheelbase=wheelbase)
