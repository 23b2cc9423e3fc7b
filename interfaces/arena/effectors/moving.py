"""What the effectors that move a robot share. Each only asks its drive for a motion."""

from typing import Any

from animat.files.errors import InputError
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Effector, EffectorSettings
from animat.interfaces.robot import MOTION_KEYS
from animat.sim.bodies.drives import MAX_DELAY, Drive, Limits
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR


class MovingSettings(EffectorSettings):
    worlds = ("arena",)
    drives = True


def limits_of(
    tracker: Tracker, top: tuple[float, float], acceleration: tuple[float, float] = (FAR, FAR)
) -> Limits:
    """`top` is the greatest speed and turn that the effector asks for."""
    body, dt = tracker.settings, tracker.robot.dt
    dials = {key: tracker.dial(body, key) for key in MOTION_KEYS}
    if dials["latency"].high > MAX_DELAY * dt:
        raise InputError(f"the latency should be at most {MAX_DELAY:,} steps, which is {MAX_DELAY * dt:g} s")
    return Limits(
        **dials,
        speed_scale=tracker.dial(body, "speed"),
        speed=body.speed,
        track=body.track or 2 * tracker.robot.half_width,
        top=(top[0] or 1 / FAR, top[1] or 1 / FAR),
        acceleration=acceleration,
    )


def motion_details(tracker: Tracker) -> dict[str, Any]:
    """What a rule file records of how its robot moves."""
    body, usual = tracker.settings, type(tracker.settings).model_fields
    given = {
        key: getattr(body, key) for key in (*MOTION_KEYS, "track") if getattr(body, key) != usual[key].default
    }
    return {"dt": tracker.robot.dt, **tracker.robot.hull.details(), **given}


class Moving(Effector):
    saved = ("drive",)

    drive: Drive
    robot: Robot

    def attach(self, tracker: Tracker, drive: Drive) -> None:
        self.drive, self.robot, tracker.drives = drive, tracker.robot, (*tracker.drives, drive)
