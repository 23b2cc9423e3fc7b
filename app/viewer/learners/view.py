"""What the panels show of a controller. This general view suits any; a learner may bring a richer one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import ClassVar

from animat.app.viewer.drawing.text import brief, counted
from animat.app.viewer.learners.cycle import Cycle
from animat.app.viewer.learners.flow import Birth, Flow, Message, Pool
from animat.app.viewer.learners.rule_list import RuleList, rule_list_of
from animat.app.viewer.learners.wording import Pattern, Wording, grouped, listed, meaning_of
from animat.cfs.births import Birth as Born
from animat.cfs.births import Death
from animat.cfs.language.notation import Notation
from animat.cfs.rulefile import Rule
from animat.scenarios.runs.simulation import Simulation


class View:
    """It shows the messages on the list, and whatever rules the controller lists."""

    shows_births: ClassVar[bool] = False
    worth: ClassVar[str] = ""  # the figure that makes a rule count. A typed rule gets the highest there is
    sliders: ClassVar[tuple[str, ...] | None] = None  # its main settings; None offers every real number

    def __init__(self, simulation: Simulation, robot: int) -> None:
        self.controller, self.layout = (
            simulation.agents[robot].controller,
            simulation.agents[robot].bus.layout,
        )
        self.kind = simulation.members[robot].controller.kind
        rules = self.controller.rules()
        self.has_rules, self.notation = rules is not None, rules.notation if rules else Notation()
        self.wording = lru_cache(4096)(self._wording)

    # For a learner's own view to override

    def rules(self) -> RuleList | None:
        file = self.controller.rules()
        return rule_list_of(file.rules, self.wording) if file else None

    def patterns(self, text: str) -> tuple[tuple[Pattern, ...], str]:
        """A rule's conditions, and the role of the message that it posts."""
        return (), "output"

    def genealogy(self, cycle: Cycle) -> tuple[Sequence[Born], Sequence[Death]]:
        """The births and deaths in the cycle's record."""
        return (), ()

    def place(self, text: str, position: int) -> int:
        """From a position that a birth's record gives to one among the rule's patterns."""
        return position

    def flow(self, cycle: Cycle) -> Flow:
        return self.general_flow(cycle)

    # For it to use

    def births(self, cycle: Cycle) -> list[Birth]:
        return [
            Birth(
                cycle.step,
                birth.rule,
                self.wording(birth.text),
                birth.origin,
                [(rule, self.wording(text)) for rule, text in birth.parents],
                [self.place(birth.text, position) for position in birth.crossover],
                [self.place(birth.text, position) for position in birth.mutated],
            )
            for birth in self.genealogy(cycle)[0]
        ]

    def general_flow(self, cycle: Cycle) -> Flow:
        messages, pools = self.inputs(cycle), self.obeyed(cycle)
        captions = [
            detected(messages),
            f"The {self.kind} controller reads the list.",
            f"It posts {counted(len(pools), 'output message')}.",
            f"The effectors take {chosen(pools)} off the list.{consequence(cycle)}",
            f"The step earned {brief(cycle.outcome.reward, signed=True)}.",
            "It reports no births.",
        ]
        return Flow(messages, pools, captions)

    def _wording(self, text: str) -> Wording:
        sentence = self.notation.sentence(Rule(text), self.layout)
        patterns, role = self.patterns(text)
        if sentence.action == text:  # the notation cannot tell the halves apart
            return Wording(text, text, text, "", role, patterns)
        return Wording(
            text, sentence.text, grouped(sentence.clauses) or "anything", sentence.action, role, patterns
        )

    def message(self, bits: str, source: str = "", meaning: str = "") -> Message:
        """By default it comes from the owner of its tag, and means what that port's fields say."""
        layout, tag = self.layout, bits[: self.layout.tag_width]
        if (port := layout.port_of(bits)) is None:
            return Message(len(layout.inputs), source, "internal", tag, bits[len(tag) :], "no module's tag")
        payload = bits[len(tag) :][: port.width]
        if port.role == "input":
            meaning = ", ".join(filter(None, (meaning_of(port, payload), meaning)))
        elif port.role == "output":
            meaning = meaning or ", ".join(port.words(payload))
        return Message(int(tag, 2), source or port.name, port.role, tag, payload, meaning or "internal")

    def inputs(self, cycle: Cycle) -> list[Message]:
        values = iter(cycle.readings)
        return [
            self.message(bits, meaning=", ".join(f"{r.name} {next(values):.2f}{r.unit}" for r in port.reals))
            for port, bits in zip(self.layout.inputs, cycle.inputs)
        ]

    def command(self, effector: int, command: int, meaning: str = "") -> Message:
        """The output message that gives a command or, for -1, that tells the effector to use its reals."""
        layout = self.layout
        number, width = len(layout.inputs) + 1 + effector, layout.outputs[effector].width
        return self.message(layout.tag(number) + f"{max(command, 0):0{width}b}", meaning=meaning)

    def obeyed(self, cycle: Cycle) -> list[Pool]:
        values, pools = iter(cycle.amounts), []
        for effector, (port, command) in enumerate(zip(self.layout.outputs, cycle.commands)):
            amounts = ", ".join(f"{real.name} {next(values):.3g}" for real in port.reals)
            if command >= 0 or amounts:
                message = self.command(effector, command, amounts if command < 0 else "")
                pools.append(Pool(message, None, posted=True, chosen=True))
        return pools


def detected(messages: Sequence[Message]) -> str:
    inputs = [message for message in messages if message.role == "input"]
    kept = f", beside {len(messages) - len(inputs)} from the last cycle" * (len(messages) > len(inputs))
    return f"The detectors posted {counted(len(inputs), 'message')} on the list{kept}."


def chosen(pools: Iterable[Pool]) -> str:
    obeyed = (pool.message for pool in pools if pool.chosen and pool.message.role == "output")
    return " and ".join(dict.fromkeys(f"“{message.meaning}”" for message in obeyed)) or "nothing"


def consequence(cycle: Cycle) -> str:
    gained = cycle.gained
    if gained.get("collisions"):
        return " The robot collided."
    if gained.get("food"):
        return " The robot ate."
    if gained.get("distance"):
        return f" The robot moved {gained['distance']:.2g}\N{NO-BREAK SPACE}m."
    return " That ended the episode." * cycle.outcome.ended


def turnover(births: Sequence[Birth], deaths: Sequence[tuple[int, str]]) -> str:
    """The caption of the last phase. Each death is a rule and its cause."""
    changes = [(b.rule, f"{'Breeding' if b.parents else b.origin.capitalize()} made {{}}.") for b in births]
    changes += [(rule, f"Removed ({cause}): {{}}.") for rule, cause in deaths]
    sentences = [
        form.format(listed(rule for rule, its in changes if its == form))
        for form in dict.fromkeys(form for _, form in changes)
    ]
    return " ".join(sentences) or "No rule was born or removed in this cycle."
