"""From what an effector asks for to what the wheels do: after a delay, and within their limits."""

import math
from dataclasses import dataclass
from typing import ClassVar

from animat.jit.arrays import Floats2D, floats
from animat.jit.compiler import jitable
from animat.jit.portable import cos_sin
from animat.jit.state import State, bounded, kernel, virtual
from animat.sim.bodies.dials import Dial
from animat.sim.bodies.motion import Motion
from animat.sim.geometry.capsules import FAR

GRAVITY = 9.81
MAX_DELAY = 1000  # steps

_SPEED, _TURN, _PIVOT, _FACES = range(4)  # of a request
_ROUNDING = 1e-9  # steps
_BRISK = 0.25  # from this share of its top speed or spin, a robot's wheels are working in full


@dataclass(frozen=True)
class Limits:
    """A limit that does not apply is FAR."""

    latency: Dial  # seconds
    grip: Dial  # in g
    wheel_speed: Dial  # m/s
    speed_scale: Dial  # over `speed`, the share of each commanded speed that it really makes
    speed: float
    turn_scale: Dial  # the same for its turn rate
    track: float  # metres between the wheels
    top: tuple[float, float]  # the greatest speed and turn that are ever asked for
    acceleration: tuple[float, float] = (FAR, FAR)


class Drive(State):
    """A differential drive. Speeds are in m/s, and spins in radians a second to the left."""

    saved: ClassVar[tuple[str, ...]] = ("speed", "spin", "requests", "newest")

    motion: Motion
    dt: float
    latency: Dial
    grip: Dial
    wheel_speed: Dial
    speed_scale: Dial
    nominal_speed: float
    turn_scale: Dial
    half_track: float
    top_speed: float
    top_turn: float
    acceleration: float
    spin_acceleration: float
    ideal: bool  # it does at once what it is asked
    steers: bool  # what it is asked for is a steering angle, in place of a spin

    speed: float = bounded(-FAR, FAR)
    spin: float = bounded(-FAR, FAR)
    requests: Floats2D = bounded(-FAR, FAR)  # a ring, with a row for each step that the latency can span
    newest: int = bounded(0, lambda self: len(self.requests) - 1)

    def __init__(self, motion: Motion, limits: Limits) -> None:
        robot = motion.robot
        self.motion, self.dt, self.half_track = motion, robot.dt, limits.track / 2
        self.latency, self.grip, self.wheel_speed = limits.latency, limits.grip, limits.wheel_speed
        self.speed_scale, self.nominal_speed, self.turn_scale = (
            limits.speed_scale,
            limits.speed,
            limits.turn_scale,
        )
        (self.top_speed, self.top_turn), (self.acceleration, self.spin_acceleration) = (
            limits.top,
            limits.acceleration,
        )
        self.requests = floats(math.ceil(limits.latency.high / self.dt) + 1, 4)
        unlimited = min(limits.grip.low, *limits.acceleration) > 1e17
        self.ideal = (
            unlimited and not limits.latency.high and limits.turn_scale.low == limits.turn_scale.high == 1
        )
        if motion.simulated:
            self.grip, self.turn_scale, self.ideal = Dial(FAR), Dial(1.0), False
        robot.around.nearby.widen(robot.extent + self.top_speed * self.dt + robot.foresight)

    def ask(self, speed: float, turn: float) -> None:
        """With no request in a step, it will brake."""
        speed = min(max(speed, -self.top_speed), self.top_speed)
        if self.speed_scale.value != self.nominal_speed and self.nominal_speed:
            speed *= self.speed_scale.value / self.nominal_speed
        turn = min(max(turn, -self.top_turn), self.top_turn)
        outer = 0.0 if self.steers else abs(speed) + abs(turn) * self.half_track
        if outer > self.wheel_speed.value:  # both wheels slow down, so that the curve is kept
            speed, turn = speed * self.wheel_speed.value / outer, turn * self.wheel_speed.value / outer
        self.requests[self.newest, _SPEED], self.requests[self.newest, _TURN] = speed, turn

    def pivot(self, radians: float, to_heading: bool) -> None:
        """Ask it first to turn on the spot at once: by an angle, or else to a heading."""
        self.requests[self.newest, _PIVOT], self.requests[self.newest, _FACES] = radians, to_heading

    @virtual
    @kernel
    def stop(self) -> None:
        """Come to rest at once, as at the start of an episode."""
        self._forget()

    def _forget(self) -> None:
        self.speed, self.spin, self.newest = 0.0, 0.0, 0
        for row in range(len(self.requests)):
            self._clear(row)

    def _clear(self, row: int) -> None:
        for column in range(4):
            self.requests[row, column] = 0.0

    @virtual
    @kernel
    def advance(self) -> None:
        """Move for one step."""
        requests, robot = self.requests, self.motion.robot
        if self.ideal and not (requests[0, _PIVOT] or requests[0, _FACES]):
            speed, turn = requests[0, _SPEED], requests[0, _TURN]
            requests[0, _SPEED] = requests[0, _TURN] = 0.0
            self._note_effort(speed, turn)
            self.motion.move(speed * self.dt, (-turn if robot.swapped else turn) * self.dt)
        else:
            self._advance_late()

    def _advance_late(self) -> None:
        """A latency of a step and a half gives two requests half of the step each."""
        late = self.latency.value / self.dt
        whole = int(late + _ROUNDING)
        part = late - whole if late - whole > _ROUNDING else 0.0
        for older in range(1 if part else 0, -1, -1):
            row = self.newest - whole - older
            row += len(self.requests) if row < 0 else 0
            if not older and (self.requests[row, _PIVOT] or self.requests[row, _FACES]):
                self._pivot(self.requests[row, _PIVOT], self.requests[row, _FACES] != 0)
            seconds = self.dt * (part if older else 1 - part)
            self.follow(self.requests[row, _SPEED], self.requests[row, _TURN], seconds)
        self.newest = self.newest + 1 if self.newest + 1 < len(self.requests) else 0
        self._clear(self.newest)

    def _pivot(self, angle: float, to_heading: bool) -> None:
        robot = self.motion.robot
        turn = (-angle if robot.swapped else angle) * self.turn_scale.value
        if to_heading:
            turn = angle - robot.heading
            turn -= 2 * math.pi * math.floor(turn / (2 * math.pi) + 0.5)
        robot.step.effort = 1.0
        if self.motion.move(0.0, turn) and to_heading:
            robot.face(angle)

    @virtual
    @kernel
    def follow(self, speed: float, turn: float, seconds: float) -> None:
        """Work towards a speed and a spin for part of a step."""
        self._note_effort(max(abs(speed), abs(self.speed)), max(abs(turn), abs(self.spin)))
        speed = self._speed_up(speed, seconds)
        turn = _towards(self.spin, turn, self.spin_acceleration * seconds)
        self.spin, turn = _ramp(self.spin, turn, self.grip.value * GRAVITY * seconds / self.half_track)
        self._go(speed, turn, seconds)

    def _note_effort(self, speed: float, turn: float) -> None:
        step = self.motion.robot.step
        if abs(speed) >= _BRISK * self.top_speed or abs(turn) >= _BRISK * self.top_turn:
            step.effort = 1.0
        else:
            step.effort = max(
                step.effort, max(abs(speed) / self.top_speed, abs(turn) / self.top_turn) / _BRISK
            )

    def _speed_up(self, speed: float, seconds: float) -> float:
        """The motors change speed at the start of a step, and the tyres all through it. Gives the mean."""
        speed = _towards(self.speed, speed, self.acceleration * seconds)
        self.speed, mean = _ramp(self.speed, speed, self.grip.value * GRAVITY * seconds)
        return mean

    def _go(self, speed: float, spin: float, seconds: float) -> None:
        most, spin = self.grip.value * GRAVITY, spin * self.turn_scale.value
        if abs(speed * spin) > most:  # it runs wide
            spin = math.copysign(most / speed, spin)
        if not self.motion.drive(speed, -spin if self.motion.robot.swapped else spin, seconds):
            self.speed = self.spin = 0.0


class Ackermann(Drive):
    """A car. What is asked of it is a speed and the angle of its front wheels, in radians to the left."""

    saved = ("steering",)

    wheelbase: Dial
    steering_rate: Dial  # degrees a second
    steering: float = bounded(lambda self: -self.top_turn, lambda self: self.top_turn)

    def __init__(self, motion: Motion, limits: Limits, wheelbase: Dial, steering_rate: Dial) -> None:
        super().__init__(motion, limits)
        self.wheelbase, self.steering_rate, self.ideal, self.steers = wheelbase, steering_rate, False, True

    @kernel
    def stop(self) -> None:
        self._forget()
        self.steering = 0.0

    @kernel
    def follow(self, speed: float, turn: float, seconds: float) -> None:
        self._note_effort(max(abs(speed), abs(self.speed)), 0.0)
        self.steering, angle = _ramp(
            self.steering, turn, self.steering_rate.value * (math.pi / 180) * seconds
        )
        cos, sin = cos_sin(angle)
        curvature = sin / (cos * self.wheelbase.value)
        fastest = self.wheel_speed.value / (1 + abs(curvature) * self.half_track)
        speed = self._speed_up(min(max(speed, -fastest), fastest), seconds)
        self._go(speed, speed * curvature, seconds)


@jitable
def _towards(now: float, wanted: float, most: float) -> float:
    return min(max(wanted, now - most), now + most)


@jitable
def _ramp(now: float, wanted: float, most: float) -> tuple[float, float]:
    """Where a value ends that changes at a steady rate, by at most so much, and its mean on the way."""
    if most > 1e9:
        return wanted, wanted
    end = _towards(now, wanted, most)
    return end, end - (end - now) * abs(end - now) / (2 * most)
