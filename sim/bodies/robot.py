"""A robot's body: its pose and hull, what one step did to it, and what it can measure."""

import math

from animat.jit.portable import cos_sin
from animat.jit.state import State, bounded, kernel, virtual
from animat.sim.bodies.contacts import Contacts
from animat.sim.bodies.hulls import TOUCH, Hull, hull_for
from animat.sim.bodies.surroundings import Surroundings
from animat.sim.bodies.table import Bodies, Body
from animat.sim.geometry.capsules import FAR, RADIUS, SKIN, clearance
from animat.sim.geometry.nearby import Nearby
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import Outline

# What a robot can be told to do in a step.
ACTIONS = ("forward", "turn left", "turn right", "left", "right", "up", "down")
IDLE, FORWARD, TURN_LEFT, TURN_RIGHT, FIRST_COMPASS_MOVE = range(-1, 4)
BACK = len(ACTIONS)
MAX_COMMANDS = 63  # so that a bit for each, and one more, fit a word


class Step(State):
    """What the step under way has done to a robot."""

    saved = ("action", "distance", "ahead", "turned", "dx", "dy", "effort", "bumped", "struck")

    action: int = bounded(IDLE, BACK)
    distance: float = bounded(0, FAR)  # the length of its path
    ahead: float = bounded(-FAR, FAR)  # the same, with reversing counted as negative
    turned: float = bounded(-FAR, FAR)  # radians to the left
    dx: float = bounded(-FAR, FAR)  # from where it began
    dy: float = bounded(-FAR, FAR)
    effort: float = bounded(0, 1)  # how hard its wheels worked, which is what makes its heading drift
    bumped: bool
    struck: bool  # a mover hit it while it was not moving towards that mover

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.action, self.bumped, self.struck = IDLE, False, False
        self.distance = self.ahead = self.turned = self.dx = self.dy = self.effort = 0.0

    def note(self, action: int) -> None:
        """Record what it was told. If it is told both to turn and to go, the turn is what counts."""
        if self.action == IDLE or (IDLE < action != FORWARD and action != BACK):
            self.action = action


class Robot(Body):
    """Its pose is that of its axle."""

    saved = ("heading", "cos", "sin", "swapped", "step", "contacts", "speed", "spin", "command")

    scenery: Scenery
    bodies: Bodies
    nearby: Nearby
    around: Surroundings
    hull: Hull
    half_width: float  # half the narrowest gap that it can drive through
    stride: float  # metres a step, at its fastest forward
    dt: float
    foresight: float  # how much further than it must it looks round

    heading: float = bounded(-4, 4)  # radians, from -pi to pi
    swapped: bool  # its wheels are swapped, so it turns the wrong way
    step: Step
    contacts: Contacts
    speed: float = bounded(-FAR, FAR)  # m/s along its heading, over the last finished step
    spin: float = bounded(-FAR, FAR)  # radians a second to the left, likewise
    command: int = bounded(IDLE, MAX_COMMANDS - 1)  # the last that its wheels were given
    room: float  # nothing that stands still is nearer to its outline than this
    room_version: int  # of the scenery in which that was measured
    pressed: bool  # It had too little room when it last looked, so looking further would be wasted.
    # The last point that was outside all solids, so that each episode need not scan a whole map again.
    clear_x: float
    clear_y: float
    clear_version: int

    def __init__(self, scenery: Scenery, bodies: Bodies, outline: Outline, stride: float, dt: float) -> None:
        super().__init__(outline)
        self.scenery, self.bodies, self.stride, self.dt = scenery, bodies, stride, dt
        self.foresight = 2 * self.extent
        self.nearby = Nearby(
            scenery, self.extent + stride + self.foresight, min(10 * stride, 5 * self.extent)
        )
        self.around = Surroundings(self.nearby, bodies)
        self.hull, self.half_width = hull_for(outline, self.around), outline.half_width
        if len(self.hull.edges):  # others must meet the same rounded corners, or a mover could slip inside
            self.capsules = self.hull.edges.copy()
            self.capsules[:, RADIUS] = self.hull.radius
        self.turns = not self.hull.centred
        self.step, self.contacts, self.command = Step(), Contacts(), IDLE
        self.x = FAR  # out of the way until it is placed

    def restored(self) -> None:
        if not math.isclose(math.hypot(self.cos, self.sin), 1):
            raise ValueError("cos and sin should be those of one angle")
        self.put(self.x, self.y)
        self.bodies.set_velocity(self, self.vx, self.vy)
        self.bodies.turn(self)

    def enter(self, scenery: Scenery) -> None:
        """Stand in other scenery from now on."""
        self.scenery = self.nearby.scenery = self.around.nearby.scenery = scenery
        self.clear_x, self.nearby.x, self.around.nearby.x, self.room = FAR, FAR, FAR, 0.0

    def extend_sight(self, reach: float) -> None:
        """Long beams get a copy of the scenery to themselves, so that its hull need not search it all."""
        if self.nearby is self.around.nearby and reach > 2 * self.nearby.reach:
            self.nearby = Nearby(self.scenery, 0.0, self.nearby.slack)
        self.nearby.widen(reach)

    def put(self, x: float, y: float) -> None:
        self.bodies.put(self, x, y)
        self.room = 0.0

    def face(self, heading: float) -> None:
        if abs(heading) > math.pi:
            heading -= 2 * math.pi * math.floor(heading / (2 * math.pi) + 0.5)
        self.heading = heading
        self.cos, self.sin = cos_sin(heading)
        self.bodies.turn(self)

    def end_step(self) -> None:
        step, rate = self.step, 1 / self.dt
        self.speed, self.spin = step.ahead * rate, step.turned * rate
        self.bodies.set_velocity(self, step.dx, step.dy)
        step.clear()

    def halt(self) -> None:
        self.speed, self.spin, self.command = 0.0, 0.0, IDLE
        self.bodies.set_velocity(self, 0.0, 0.0)

    # Measuring

    def to_world(self, ahead: float, left: float) -> tuple[float, float]:
        return self.x + (ahead * self.cos - left * self.sin), self.y + (left * self.cos + ahead * self.sin)

    def to_own(self, x: float, y: float) -> tuple[float, float]:
        dx, dy = x - self.x, y - self.y
        return dx * self.cos + dy * self.sin, dy * self.cos - dx * self.sin

    def neighbours(self, reach: float) -> int:
        """List in the table's `found` the other solid bodies that may be within reach of its pose."""
        return self.bodies.find(self.x, self.y, reach, self.bodies.solids, self.number)

    def look(self, reach: float) -> int:
        """Gather into `around` all that may be within reach of its outline."""
        return self.around.gather(self.x, self.y, self.cos, self.sin, self.extent + reach, self.number)

    def feel(self) -> None:
        """Add what presses on it to its contacts."""
        if self.look(TOUCH):
            self.hull.feel(self.contacts)

    @virtual
    @kernel
    def gap(self, enough: float) -> float:
        """From its outline to the nearest solid, up to `enough`. All within that is left in `around`."""
        for item in range(self.look(enough)):
            enough = min(enough, self.hull.gap(item))
        return max(enough, 0.0)

    def has_room(self, distance: float) -> bool:
        """Whether it already knows that nothing is within a distance of its outline."""
        return self.room > distance and self.room_version == self.scenery.version and self.bodies.solids == 1

    def is_clear(self, distance: float) -> bool:
        """Whether nothing is within a distance of its outline. If not, what may be is left in `around`.

        Alone among things that stand still, it looks further, and then need not look for a while.
        """
        if self.bodies.solids > 1:
            return not self.look(distance)
        if not self.has_room(distance):
            further = 2 * SKIN if self.pressed else self.foresight
            self.room, self.room_version = self.gap(distance + further) - SKIN, self.scenery.version
            self.pressed = self.room <= distance
        return self.room > distance

    @virtual
    @kernel
    def fits(self, x: float, y: float, heading: float) -> bool:
        """Whether it could stand in a pose, touching things at most."""
        scenery, (cos, sin) = self.scenery, cos_sin(heading)
        for item in range(self.around.gather(x, y, cos, sin, self.extent, self.number)):
            if self.hull.gap(item) < -2 * SKIN:
                return False
        # No edge crosses it, so one point tells whether it is inside something.
        if (x, y, scenery.version) != (self.clear_x, self.clear_y, self.clear_version):
            if clearance(scenery.capsules, 0, scenery.used, x, y, 1.0) < -2 * SKIN:
                return False
            self.clear_x, self.clear_y, self.clear_version = x, y, scenery.version
        return self.bodies.clearance(x, y, 0.0, self.number) >= -2 * SKIN

    @kernel
    def cast(self, radians: float, limit: float) -> float:
        """How far one beam goes from its pose, at an angle to the heading."""
        dx, dy = cos_sin(self.heading + radians)
        length = self.scenery.cast(self.x, self.y, dx, dy, limit)
        for index in range(self.neighbours(length)):
            length = min(length, self.bodies.stops(self.bodies.found[index], self.x, self.y, dx, dy, SKIN))
        return length
