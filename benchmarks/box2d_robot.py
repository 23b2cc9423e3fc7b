"""A disc robot with range-finding beams in Box2D, stepped from Python: the peer of several benchmarks."""

import math

import Box2D

RADIUS, SPEED, TURN, DT = 0.12, 0.5, 3.0, 0.1  # TURN is in radians a second
COMMANDS = ((SPEED, 0.0), (0.0, TURN), (0.0, -TURN))


class Nearest(Box2D.b2RayCastCallback):
    fraction = 1.0

    def ReportFixture(self, fixture, point, normal, fraction):
        self.fraction = fraction
        return fraction


class Box2DRobot:
    """It takes Animat's circles and boxes in a square room. Angles are in radians, reach is from the rim."""

    def __init__(self, side, shapes, pose, angles, reach):
        self.world, self.nearest = Box2D.b2World(gravity=(0, 0)), Nearest()
        self.angles, self.reach = angles, reach
        corners = [(0, 0), (side, 0), (side, side), (0, side)]
        self.world.CreateStaticBody(shapes=Box2D.b2LoopShape(vertices=corners))
        for shape in shapes:
            if shape.kind == "circle":
                self.world.CreateStaticBody(
                    position=shape.at, shapes=Box2D.b2CircleShape(radius=shape.radius)
                )
            else:
                box = Box2D.b2PolygonShape(box=(shape.size[0] / 2, shape.size[1] / 2))
                self.world.CreateStaticBody(position=shape.at, angle=math.radians(shape.angle), shapes=box)
        self.body = self.world.CreateDynamicBody(position=pose[:2], angle=pose[2])
        self.body.CreateCircleFixture(radius=RADIUS, density=1, friction=0)

    def step(self, speed, turn):
        """Move for one step, and give each beam's range."""
        body, nearest, ranges = self.body, self.nearest, []
        body.linearVelocity = speed * math.cos(body.angle), speed * math.sin(body.angle)
        body.angularVelocity = turn
        self.world.Step(DT, 6, 2)
        (x, y), heading, length = body.position, body.angle, RADIUS + self.reach
        for angle in self.angles:
            nearest.fraction = 1.0
            end = x + length * math.cos(heading + angle), y + length * math.sin(heading + angle)
            self.world.RayCast(nearest, (x, y), end)
            ranges.append(nearest.fraction * length - RADIUS)
        return ranges

    def touching(self):
        return any(edge.contact.touching for edge in self.body.contacts)
