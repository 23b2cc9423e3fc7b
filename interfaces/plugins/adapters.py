"""Join plug-ins to the compiled loop, checking every answer before it gets there."""

import inspect
import json
import math
import numbers
from pathlib import Path
from typing import Any

import numpy as np

from animat.cfs.bits.strings import unpack
from animat.cfs.controller import Controller
from animat.cfs.layout import Field, Port, Real
from animat.cfs.message_list import NO_COMMAND, MessageList
from animat.files.errors import InputError, Place, nearest
from animat.interfaces.modules import Detector, Effector, Reward
from animat.interfaces.plugins.contract import Controller as UsersController
from animat.interfaces.plugins.contract import Detector as UsersDetector
from animat.interfaces.plugins.contract import Effector as UsersEffector
from animat.interfaces.plugins.contract import Plugin, Robot
from animat.interfaces.plugins.sharing import Blackboard, blackboard_of
from animat.interfaces.world import World
from animat.jit.bits import WORD, signed
from animat.jit.random import Stream
from animat.jit.state import State, kernel


def fault(plugin: Any, cause: str, method: str = "") -> InputError:
    """An error about a plug-in, or its class, that points at the method concerned."""
    owner = plugin if isinstance(plugin, type) else type(plugin)
    functions = [f for f in (vars(owner).get(method), *vars(owner).values()) if inspect.isfunction(f)]
    code = functions[0].__code__ if functions else None
    place = Place(Path(code.co_filename), code.co_firstlineno) if code else Place(owner.__module__)
    return InputError(f"{owner.__name__}{f'.{method}' if method else ''} {cause}", place)


def _is_finite(number: Any) -> bool:
    return isinstance(number, numbers.Real) and math.isfinite(number)


def _names(plugin: Plugin, attribute: str) -> list[str]:
    names = getattr(plugin, attribute)
    if isinstance(names, str) or not hasattr(names, "__len__") or not all(isinstance(n, str) for n in names):
        raise fault(plugin, f"should have a list of names as `{attribute}`, not {names!r:.60}")
    if len(set(names)) < len(names):
        raise fault(plugin, f"has the same name twice in `{attribute}`")
    return list(names)


class Holder(State):
    """Keeps a plug-in's stream and state in checkpoints."""

    saved = ("stream", "blackboards")

    stream: Stream
    blackboards: tuple[Blackboard, ...]  # the world's, if this plug-in is the one that saves it

    def __init__(self, plugin: Plugin, stream: Stream) -> None:
        self.plugin, self.stream, plugin.random = plugin, stream, stream
        self.blackboards = ()

    def view_of(self, world: World, number: int) -> Robot:
        """The robot as this plug-in sees it."""
        blackboard, is_new = blackboard_of(world)
        self.blackboards = (blackboard,) if is_new else ()
        robot = Robot(world, number, blackboard.shared[number], blackboard.common)
        if self.plugin.metrics:
            world.add_counters(self.plugin.metrics)
            robot._columns = {name: world.counters.index(name) for name in self.plugin.metrics}
        return robot

    def remember(self) -> Any:
        plugin = self.plugin
        if plugin.stateless:
            return None
        if any(getattr(type(plugin), name) is getattr(Plugin, name) for name in ("get_state", "set_state")):
            cause = (
                "does not say how to save its state: define get_state and set_state, or set stateless = True"
            )
            raise fault(plugin, cause)
        state = plugin.get_state()
        try:
            return json.dumps(state)
        except (TypeError, ValueError) as error:
            raise fault(plugin, f"should return JSON data: {error}", "get_state") from None

    def recall(self, memo: Any) -> None:
        self.plugin.set_state(json.loads(memo))


class PluginDetector(Detector):
    saved = ("holder",)

    holder: Holder

    def __init__(self, plugin: UsersDetector, world: World, robot: int, stream: Stream) -> None:
        bits, reals = _names(plugin, "bits"), _names(plugin, "reals")
        if not bits and not reals:
            raise fault(plugin, "should name its bits, as in bits = ['left', 'right']")
        for name in reals:
            match plugin.reals[name] if isinstance(plugin.reals, dict) else None:
                case (low, high) if _is_finite(low) and _is_finite(high) and low < high:
                    continue
            raise fault(plugin, "should give each real finite bounds, as in reals = {'heat': (0, 100)}")
        ranges = tuple(Real(name, float(low), float(high)) for name, (low, high) in plugin.reals.items())
        super().__init__(Port(plugin.kind, "input", tuple(Field(name) for name in bits), ranges))
        self.plugin, self.holder = plugin, Holder(plugin, stream)
        self.robot = self.holder.view_of(world, robot)

    def join(self, agent: Any) -> None:
        self.robot._agent = agent

    def sense(self) -> None:
        answer, port = self.plugin.sense(self.robot), self.port
        width, expected = port.width, port.width + len(port.reals)
        if not hasattr(answer, "__len__") or len(answer) != expected:
            raise fault(self.plugin, f"should return a list of {expected}, not {answer!r:.60}", "sense")
        bits = 0
        for position in range(width):
            if answer[position] not in (0, 1):
                name = port.fields[position].name
                raise fault(
                    self.plugin, f"gave {answer[position]!r:.40} for '{name}', not True or False", "sense"
                )
            bits |= int(answer[position]) << position
        for start in range(0, width, WORD):
            self.write(start, min(WORD, width - start), signed(bits >> start))
        for number, real in enumerate(port.reals):
            reading = answer[width + number]
            if not (_is_finite(reading) and real.low <= reading <= real.high):
                cause = (
                    f"gave {reading!r:.40} for '{real.name}', not a number from {real.low:g} to {real.high:g}"
                )
                raise fault(self.plugin, cause, "sense")
            self.bus.readings[self.first_real + number] = reading

    @kernel
    def write(self, start: int, count: int, bits: int) -> None:
        self.bus.post(self.row, start, count, bits)


class PluginEffector(Effector):
    saved = ("holder",)

    holder: Holder

    def __init__(self, plugin: UsersEffector, world: World, robot: int, stream: Stream) -> None:
        if not (commands := _names(plugin, "commands")):
            raise fault(plugin, "should name its commands, as in commands = ['go', 'wait']")
        super().__init__(Port.for_commands(plugin.kind, commands))
        self.plugin, self.holder = plugin, Holder(plugin, stream)
        self.robot = self.holder.view_of(world, robot)

    def join(self, agent: Any) -> None:
        self.robot._agent = agent

    def act(self, command: int) -> None:
        if command != NO_COMMAND:
            self.robot._acting = True
            try:
                self.plugin.act(self.robot, self.port.commands[command])
            finally:
                self.robot._acting = False


class PluginReward(Reward):
    saved = ("holder", "bases")

    holder: Holder
    bases: tuple[Reward, ...]  # the world's own reward, if this one adds to it

    def __init__(self, settings: Any, world: World, robot: int, stream: Stream) -> None:
        self.plugin = settings.plugin()
        self.holder = Holder(self.plugin, stream)
        self.bases = (settings.base.build(world, robot, stream),) if self.plugin.adds else ()
        self.robot = self.holder.view_of(world, robot)

    def join(self, agent: Any) -> None:
        self.robot._agent = agent

    def earned(self) -> float:
        reward = self.plugin.earned(self.robot)
        if not _is_finite(reward):
            raise fault(self.plugin, f"gave the reward {reward!r:.40}, not a finite number", "earned")
        return float(reward) + sum(base.earned() for base in self.bases)

    def configure(self, settings: Any) -> None:
        """A plug-in reward is built afresh with its new keys."""
        self.plugin = self.holder.plugin = settings.plugin()
        self.plugin.random = self.holder.stream
        for base in self.bases:
            base.configure(settings.base)


class _Senses(dict[str, Any]):
    """A field can also be asked for by the name that sentences use, such as "ring 1 front"."""

    def __init__(self, aliases: dict[str, str]) -> None:
        self._aliases = aliases

    def __missing__(self, name: str) -> Any:
        return self[self._aliases[name]]


class PluginController(Controller):
    saved = ("holder",)

    holder: Holder

    def __init__(self, plugin: UsersController, bus: MessageList, stream: Stream) -> None:
        super().__init__(bus)
        self.holder, layout = Holder(plugin, stream), bus.layout
        self.take(plugin)
        # If two detectors use one name, the first keeps it. The others go by the names that sentences use.
        self._names: dict[tuple[int, str], str] = {}
        self._aliases: dict[str, str] = {}
        taken: set[str] = set()
        for row, (port, full) in enumerate(zip(layout.inputs, layout.unambiguous.inputs)):
            for name, long in zip(port.names(), full.names()):
                self._names[row, name] = self._aliases[long] = long if name in taken else name
                taken.add(name)

    def take(self, plugin: UsersController) -> None:
        """Be steered by this object from now on."""
        self.plugin = self.holder.plugin = plugin
        steps = (port.details["dt"] for port in self.bus.layout.outputs if "dt" in port.details)
        plugin.random, plugin.dt = self.holder.stream, getattr(plugin, "dt", None) or next(steps, None)

    def senses(self) -> dict[str, Any]:
        """A flag is a bool, a field with named values its words, any other its bits, a real a float."""
        layout, senses, readings = self.bus.layout, _Senses(self._aliases), iter(self.bus.readings.tolist())
        for row, (port, message) in enumerate(zip(layout.inputs, self.bus.inputs)):
            senses.update((self._names[row, real.name], next(readings)) for real in port.reals)
            for field, bits in port.split(
                unpack(message, layout.length)[layout.tag_width :] if port.fields else ""
            ):
                flag = field.width == 1 and not field.values
                senses[self._names[row, field.name]] = (
                    bits == "1" if flag else dict(field.values).get(bits, bits)
                )
        return senses

    def decide(self) -> None:
        answer, ports, first = self.plugin.decide(self.senses()), self.bus.layout.outputs, 0
        listed = isinstance(answer, list | tuple | np.ndarray)
        alone = not listed or (len(ports) == 1 and all(isinstance(item, numbers.Real) for item in answer))
        commands = [answer] if alone else answer
        if len(commands) != len(ports):
            raise fault(self.plugin, f"should give {len(ports)} commands, one for each effector", "decide")
        self.bus.clear()
        for row, (port, command) in enumerate(zip(ports, commands)):
            if isinstance(command, str) and command in port.commands:
                self.send(row, port.commands.index(command))
            else:
                self.bus.amounts[first : first + len(port.reals)] = self._amounts(port, command)
                self.send(row, NO_COMMAND)
            first += len(port.reals)

    def _amounts(self, port: Port, answer: Any) -> list[float]:
        amounts = list(answer) if isinstance(answer, list | tuple | np.ndarray) else [answer]
        if not (port.reals and len(amounts) == len(port.reals) and all(map(_is_finite, amounts))):
            hint = nearest(answer, port.commands)
            if port.reals and not isinstance(answer, str):
                hint = f"{port.name} takes a command, or finite {', '.join(r.name for r in port.reals)}"
            elif amounts and all(isinstance(amount, numbers.Real) for amount in amounts):
                hint = f"{port.name} takes only commands. For a speed and a turn rate, use `wheels`"
            raise fault(self.plugin, f"gave {answer!r:.40}; {hint}", "decide")
        return [min(max(amount, real.low), real.high) for amount, real in zip(amounts, port.reals)]

    @kernel
    def send(self, effector: int, command: int) -> None:
        self.bus.send(effector, command)

    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        if not self.frozen:
            self.plugin.learn(reward, terminated, truncated)
