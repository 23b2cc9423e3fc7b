"""Scenes and small helpers for the tests of bodies and senses."""

STILL = {"heading_noise": 0}
ELL = {"kind": "polygon", "points": [[1, 1], [1, 3], [1.5, 3], [1.5, 1.5], [3, 1.5], [3, 1]], "angle": 10}
MIXED = [
    ELL,
    {"kind": "wall", "from": [4, 0], "to": [5, 2]},
    {"kind": "wall", "from": [0.5, 5], "to": [2, 4.5], "thickness": 0.2},
    {"kind": "box", "at": [4, 4], "size": [0.6, 0.2], "angle": 20, "velocity": [0.3, 0.1]},
    {"kind": "scatter", "count": 3, "turned": True},
    {"kind": "scatter", "count": 3, "shape": "circle"},
]
MIDDLE = {"start": [3, 3, 0], "heading_noise": 0}


def sees(loop, detector=0):
    agent = loop.agents[0]
    agent.sense()
    return agent.bus.layout.words(agent.bus.messages()[detector])


def do(loop, *commands):
    """Give each command for one step, and list the rewards."""
    agent, rewards = loop.agents[0], []
    for command in commands:
        agent.controller.commands[0] = agent.effectors[0].port.commands.index(command)
        loop.run(1)
        rewards.append(agent.last_reward)
    return rewards


def pose(loop, robot=0):
    body = loop.world.trackers[robot].robot
    return body.x, body.y, body.heading
