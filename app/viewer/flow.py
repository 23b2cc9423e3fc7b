"""One cycle as a flow from messages through rules to effectors, whatever the kind of controller."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from animat.app.viewer.census import Wording
from animat.app.viewer.cycle import Cycle
from animat.app.viewer.lettering import brief, counted, grouped
from animat.cfs.layout import Layout, Port

PHASES = ("detect", "match", "bid", "act", "pay", "breed")
MOST_BIDDERS = 14  # of the active rules, and again of each kind of rival


@dataclass(frozen=True)
class Note:
    """A message on the list."""

    source: str  # a detector, or the rule that posted it
    role: str
    tag: str
    payload: str
    meaning: str
    sensed: bool  # it is from a detector, whatever its tag


@dataclass(frozen=True)
class Bidder:
    rule: int
    words: Wording
    role: str  # of the message that it offers
    value: float  # its bid or its prediction
    won: bool
    active: bool
    reads: tuple[int, ...]  # places among the notes
    options: tuple[int, ...]  # places among the options
    change: str = ""  # what the payments did to it


@dataclass(frozen=True)
class Option:
    """Something that an effector could do, or a message for the next list."""

    port: str
    role: str
    name: str
    value: float | None  # the winners' support for it, or its prediction
    chosen: bool


@dataclass
class Flow:
    notes: list[Note]
    options: list[Option]
    captions: list[str]  # by phase
    phases: Sequence[str] = PHASES
    headings: tuple[str, str] = ("Controller", "Effectors")
    value_name: str = "bid"
    bidders: list[Bidder] = field(default_factory=list)  # the leading ones
    matched: int = 0
    receipts: dict[int | None, float] = field(default_factory=dict)  # by payee; None is the detectors
    transfers: list[tuple[int | None, int | None]] = field(default_factory=list)  # payer and payee


def plain_flow(cycle: Cycle) -> Flow:
    """What passes on the bus, which is all that is known of a control or a plug-in."""
    notes, options = input_notes(cycle), effector_options(cycle)
    captions = [
        detected(notes),
        f"The {cycle.kind} controller has no rules to match.",
        "There is no bidding.",
        f"The {cycle.kind} controller chose {chosen(options)}.{consequence(cycle)}",
        f"The step earned {brief(cycle.outcome.reward, signed=True)}.",
        "There is no breeding.",
    ]
    return Flow(notes, options, captions)


def note_of(bits: str, layout: Layout, poster: int | None = None, readings: Sequence[str] = ()) -> Note:
    port, tag = layout.port_of(bits) or Port("untagged", "internal"), bits[: layout.tag_width]
    payload = bits[len(tag) :][: port.width if port.role != "internal" else None]
    meaning = ", ".join(filter(None, (_meaning(port, payload), *readings))) if port.role != "internal" else ""
    source = port.name if poster is None else f"#{poster}"
    return Note(source, port.role, tag, payload, meaning or "a memory of the last cycle", poster is None)


def _meaning(port: Port, payload: str) -> str:
    """In words. The fields whose bits are set come first, and a crowd of others is summed up."""
    parts = [(field.words(bits), "1" in bits) for field, bits in port.split(payload)]
    loud, quiet = ([words for words, its in parts if its == side and words] for side in (True, False))
    states = {words.rpartition(" is ")[2] for words in quiet}
    if len(quiet) > 2 and len(states) == 1:
        quiet = [f"{'the rest' if loud else 'all'} are {states.pop()}"]
    return grouped([*loud, *quiet])


def input_notes(cycle: Cycle) -> list[Note]:
    values, notes = iter(cycle.readings), []
    for port, bits in zip(cycle.layout.inputs, cycle.inputs):
        readings = [f"{real.name} {next(values):.2f}{real.unit}" for real in port.reals]
        notes.append(note_of(bits, cycle.layout, None, readings))
    return notes


def effector_options(cycle: Cycle) -> list[Option]:
    values, options = iter(cycle.amounts), []
    for port, command in zip(cycle.layout.outputs, cycle.commands):
        amounts = ", ".join(f"{real.name} {next(values):.3g}" for real in port.reals)
        options += [
            Option(port.name, "output", name, None, n == command) for n, name in enumerate(port.commands)
        ]
        if command < 0 and amounts:
            options.append(Option(port.name, "output", amounts, None, True))
    return options


def detected(notes: Sequence[Note]) -> str:
    inputs = [note for note in notes if note.sensed]
    kept = f", beside {len(notes) - len(inputs)} from the last cycle" * (len(notes) > len(inputs))
    meanings = "; ".join(note.meaning for note in inputs)
    return f"The detectors posted {counted(len(inputs), 'message')}{kept}: {meanings}."


def chosen(options: Iterable[Option]) -> str:
    return " and ".join(f"“{o.name}”" for o in options if o.chosen and o.role == "output") or "nothing"


def consequence(cycle: Cycle) -> str:
    gained = cycle.gained
    if gained.get("collisions"):
        return " The robot collided."
    if gained.get("food"):
        return " The robot ate."
    if gained.get("distance"):
        return f" The robot moved {gained['distance']:.2g}\N{NO-BREAK SPACE}m."
    return " That ended the episode." * cycle.outcome.ended


def listed(rules: Sequence[int], most: int = 3) -> str:
    names = [f"#{rule}" for rule in rules[:most]] + [f"{len(rules) - most} more"] * (len(rules) > most)
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def news_of(births: Sequence[tuple[int, str]], deaths: Sequence[tuple[int, str]]) -> str:
    """A sentence for each way in which rules came or went, given as (rule, the words for the way)."""
    sentences = []
    for way in dict.fromkeys(way for _, way in (*births, *deaths)):
        sentences.append(f"{way} {listed([rule for rule, its in (*births, *deaths) if its == way])}.")
    return " ".join(sentences)
