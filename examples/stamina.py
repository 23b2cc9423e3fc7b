"""Plug-ins that work together: a robot tires as it drives, recovers as it turns, and may collapse.

animat run examples/stamina.scenario.yaml --plugin examples/stamina.py
"""

from animat.interfaces.plugins import Detector, Reward, Robot


class Tired(Detector):
    kind = "tired"
    bits = ("tired",)
    stateless = True  # checkpoints keep `robot.shared` for it

    def sense(self, robot: Robot) -> list[bool]:
        return [robot.shared.get("fatigue", 0) > 0.7]


class Effort(Reward):
    """Pays for speed, and ends the episode when the robot is worn out."""

    kind = "effort"
    metrics = ("collapses",)
    ends_episodes = True
    stateless = True

    def earned(self, robot: Robot) -> float:
        change = robot.speed / 20 if robot.command == "forward" else -0.1
        fatigue = robot.shared["fatigue"] = max(robot.shared.get("fatigue", 0) + change, 0)
        if fatigue >= 1:
            robot.shared["fatigue"] = 0
            robot.count("collapses")
            robot.end_episode(success=False)
        return -100 if fatigue >= 1 or robot.bumped else 2 * robot.speed
