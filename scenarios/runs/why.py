"""Explain a robot's latest step."""

from animat.cfs.holland.system import System
from animat.cfs.reasons import Reasoner, Why, doing
from animat.cfs.senses import winner
from animat.files.errors import InputError
from animat.interfaces.agent import Agent
from animat.interfaces.metrics import WINDOW
from animat.interfaces.trail import COMMAND


def explain(agent: Agent, steps: int, has_habit: bool) -> Why:
    """`steps` is the number that the run has taken. For `has_habit`, see `Reasoner`."""
    if not steps:
        raise InputError("there is nothing to explain before the first step")
    row, controller, port = (steps - 1) % WINDOW, agent.controller, agent.bus.layout.outputs[0]
    command, explored = int(agent.trail.steps[row, COMMAND]), bool(agent.trail.explored[row])
    if command < 0:
        amounts = ", ".join(
            f"{real.name} {amount:.3g}" for real, amount in zip(port.reals, agent.bus.amounts)
        )
        text = f"Chooses {amounts or 'nothing'}{' at random, to explore' * explored}."
        return Why("", explored, text)
    name, (messages, readings) = port.commands[command], controller.situation()
    if not messages:
        return Why(name, explored, f"{doing(name)}. Its controller cannot say why.")
    reasoner = Reasoner(controller, has_habit)
    outbid, guessed = winner(_bids_on_the_list(agent)) not in (None, command), False
    if isinstance(controller, System):  # whose places on the list may be drawn by lot
        outbid |= controller.auction.offered > controller.auction.count
        guessed = bool(controller.auction.guessed[0])
    return reasoner.explain(reasoner.senses.read(messages, readings), command, explored, outbid, guessed)


def _bids_on_the_list(agent: Agent) -> list[float | None]:
    """The output messages stay on the list, marked as taken, with the bids that they had at the time."""
    layout = agent.bus.layout
    port, sums = layout.outputs[0], dict[int, float]()
    for bits, bid in agent.bus.listed():
        if layout.port_of(bits) is port:
            command = int(bits[layout.tag_width :][: port.width], 2)
            sums[command] = sums.get(command, 0.0) + bid
    return [sums.get(command) for command in range(len(port.commands))]
