"""The message list is the only way from a controller to an effector."""

import pytest

from animat.cfs.controller import Controller
from animat.cfs.message_list import NO_COMMAND
from animat.scenarios import Simulation, load

FORWARD, LEFT, RIGHT = range(3)


class Scripted(Controller):
    def __init__(self, bus, script):
        super().__init__(bus)
        self.script = script

    def decide(self):
        self.bus.clear()
        self.script(self)

    def learn(self, reward, terminated, truncated):
        pass


def pose_after(script):
    simulation = Simulation(load({"robot": {"start": [3, 3, 90], "heading_noise": 0}}))
    robot = simulation.agents[0]
    robot.controller = Scripted(robot.bus, script)
    simulation.step(2)
    return tuple(round(figure, 1) for figure in robot.pose)


def test_an_effector_acts_on_a_message_and_on_nothing_else():
    def bypass(controller):
        controller.output.commands[0], controller.output.obeyed[0] = LEFT, True

    def withdrawn(controller):
        controller.bus.send(0, LEFT)
        controller.bus.expire()

    assert pose_after(lambda controller: controller.bus.send(0, LEFT)) == (3, 3, 124.4)
    assert pose_after(bypass) == pose_after(withdrawn) == pose_after(lambda _: None) == (3, 3, 90)


def test_an_effector_reads_the_bits_of_the_message():
    def altered(controller):
        controller.bus.send(0, LEFT)
        controller.bus.bits[controller.bus.count - 1, 0] = controller.bus.spell(0, RIGHT)

    assert pose_after(altered) == (3, 3, 55.6)


def test_rival_messages_are_settled_by_their_summed_bids():
    def rivals(controller):
        for command, bid in ((LEFT, 3), (RIGHT, 2), (RIGHT, 2)):
            controller.bus.send(0, command)
            controller.bus.bids[controller.bus.count - 1] = bid

    assert pose_after(rivals) == (3, 3, 55.6)


@pytest.mark.parametrize("kind", ["holland", "xcs", "reflex", "random"])
def test_every_command_obeyed_was_taken_off_the_list(kind):
    simulation = Simulation(load("avoid", {"controller.kind": kind}))
    robot = simulation.agents[0]
    bus, layout = robot.bus, robot.bus.layout
    for _ in range(100):
        simulation.step()
        command = robot.controller.output.commands[0]
        outputs = [row for row, (bits, _) in enumerate(bus.listed()) if layout.port_of(bits).role == "output"]
        assert command != NO_COMMAND and bus.spell(0, command) in bus.bits[outputs, 0]
        assert bus.gone[outputs].all()
