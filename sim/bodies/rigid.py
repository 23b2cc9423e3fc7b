"""Robots and pucks as MuJoCo bodies, with wheels, mass and friction. They slide and turn, but cannot tip."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from animat.sim.geometry.shapes import Outline

JOINTS = 4  # each body begins with these: x, y, height and heading
PUCK_SHARE = 0.05  # of the lightest robot's mass
_RUBBING = 0.3  # the friction of everything but tyres
_SERVO_TIME = 0.005  # seconds in which a wheel off the ground reaches its speed, near enough

# What meets the floor meets nothing else, so a hull's height does not matter.
_ON_FLOOR, _SOLID, _SCENERY = (f'contype="{a}" conaffinity="{b}"' for a, b in ((0, 1), (2, 2), (2, 0)))


@dataclass(frozen=True)
class Chassis:
    """Two driven wheels on the axle; or, with `skid`, four; or, with a `wheelbase`, a third that steers."""

    outline: Outline
    mass: float
    wheel_radius: float
    track: float
    skid: float = 0.0  # how far the wheels are ahead of the axle and behind it
    wheelbase: float = 0.0

    @property
    def wheels(self) -> list[tuple[float, float]]:
        """Their places, left before right, and then the one that steers."""
        sides = [(x, side * self.track / 2) for x in sorted({self.skid, -self.skid}) for side in (1, -1)]
        return sides + [(self.wheelbase, 0.0)] * bool(self.wheelbase)


def model_text(robots: Sequence[Chassis], pucks: Sequence[float], scenery: int, tick: float) -> str:
    """MJCF for these robots, pucks of these radii, and so many capsules of scenery, to be placed later."""
    meshes, bodies, servos = map("".join, zip(*(_robot(f"r{n}", each) for n, each in enumerate(robots))))
    mass = PUCK_SHARE * min(robot.mass for robot in robots)
    bodies += "".join(_puck(f"p{number}", radius, mass) for number, radius in enumerate(pucks))
    bodies += f'<body mocap="true"><geom type="capsule" size="1 1" {_SCENERY}/></body>' * scenery
    # The floor keeps MuJoCo's usual softness, as tyres have, and all else is as hard as the tick allows.
    # Without a warm start, a step depends only on the places and velocities, which checkpoints keep.
    return f"""<mujoco><option timestep="{tick}" integrator="implicitfast" cone="elliptic" impratio="10">
        <flag warmstart="disable" midphase="disable" multiccd="enable"/></option>
        <default><geom friction="{_RUBBING} 0.002" solref="{2 * tick} 1" mass="0"/></default>
        <asset>{meshes}</asset>
        <worldbody><geom type="plane" size="0 0 1" friction="0 0" solref="0.02 1" solmix="1e6"
        contype="1" conaffinity="0"/>{bodies}</worldbody>
        <actuator>{servos}</actuator></mujoco>"""


def _body(name: str, mass: float, centre: float, inertia: float, parts: str) -> str:
    slides = "".join(
        f'<joint name="{name} {axis}" type="slide" axis="{axis}"/>' for axis in ("1 0 0", "0 1 0", "0 0 1")
    )
    inertial = f'<inertial pos="{centre} 0 0" mass="{mass}" diaginertia="{inertia} {inertia} {inertia}"/>'
    return f'<body name="{name}">{slides}<joint axis="0 0 1"/>{inertial}{parts}</body>'


def _puck(name: str, radius: float, mass: float) -> str:
    foot = f'<geom type="sphere" size="{radius}" pos="0 0 {radius}" condim="4" {_ON_FLOOR}/>'
    side = f'<geom name="{name}" type="capsule" size="{radius} 1" {_SOLID}/>'
    return _body(name, mass, 0.0, mass * radius * radius / 2, foot + side)


def _robot(name: str, chassis: Chassis) -> tuple[str, str, str]:
    """Its mesh, its body and its servos."""
    outline, radius, mesh, servos = chassis.outline, chassis.wheel_radius, "", ""
    if len(outline.points) > 1:
        corners = " ".join(f"{x} {y} {z}" for x, y in outline.points for z in (-1, 1))
        mesh, parts = (
            f'<mesh name="{name}" vertex="{corners}"/>',
            f'<geom name="{name}" type="mesh" mesh="{name}"',
        )
    else:
        parts = (
            f'<geom name="{name}" type="capsule" size="{outline.radius} 1" pos="{outline.points[0][0]} 0 0"'
        )
    parts += f" {_SOLID}/>"
    spinning = chassis.mass * radius * radius / 10  # a wheel, with its gears and motor
    for number, (x, y) in enumerate(chassis.wheels):
        wheel = f"{name} wheel {number}"
        steering = f'<joint name="{name} steering" axis="0 0 1" armature="{10 * spinning}"/>' * (y == 0)
        parts += f"""<body name="{wheel}" pos="{x} {y} {radius}">{steering}
            <joint name="{wheel}" axis="0 1 0" armature="{spinning}"/>
            <geom name="{wheel}" type="sphere" size="{radius}" mass="{chassis.mass / 50}" {_ON_FLOOR}/>
            </body>"""
        servos += f'<velocity name="{wheel}" joint="{wheel}" kv="{2 * spinning / _SERVO_TIME}"/>'
        servos += f'<position joint="{name} steering" kp="{1e5 * spinning}" dampratio="1"/>' * (y == 0)
    xs = [x for x, _ in outline.points]
    length, width = max(xs) - min(xs) + 2 * outline.radius, 2 * outline.half_width
    inertia = chassis.mass * math.hypot(length, width) ** 2 / (16 if outline.radius else 12)
    return mesh, _body(name, chassis.mass, outline.centre[0], inertia, parts), servos
