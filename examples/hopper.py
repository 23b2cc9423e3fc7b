"""An effector of your own: a robot that hops, and turns in right angles.

animat run avoid --plugin examples/hopper.py --set 'robot.effectors=[{kind: hopper, metres: 0.1}]'
"""

from animat.interfaces.plugins import Effector, Robot


class Hopper(Effector):
    kind = "hopper"
    commands = ("hop", "quarter left", "quarter right")
    stateless = True

    def __init__(self, metres: float = 0.1) -> None:
        self.metres = metres

    def act(self, robot: Robot, command: str) -> None:
        if command == "hop":
            robot.forward(self.metres)
        else:
            robot.turn(90 if command == "quarter left" else -90)
