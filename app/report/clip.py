"""The steps around one moment as a GIF: the world, and beside it what the robot sensed and why it acted."""

import base64
import io
import textwrap
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from animat.app.report.markup import Markup, tag
from animat.app.viewer import theme
from animat.app.viewer.painter import Painter
from animat.cfs.rulefile import RuleFile
from animat.interfaces.agent import Agent
from animat.interfaces.trail import BUMPED, COMMAND, ENDED, REWARD
from animat.scenarios.runs.result import figure
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.trace import active_rules

BEFORE, AFTER = 24, 6  # steps shown around the moment
SHOWN_RULES = 3
SIDE, WIDTH = 420, 1000  # pixels
FRAME_MS, HOLD_MS = 220, 2000
_LINE, _LETTERS = 19, 66  # a line's height in pixels, and its length
_FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf")


@dataclass(frozen=True)
class Step:
    """The world as the robot sensed it, and what it then did."""

    number: int  # counted from 1
    world: Image.Image
    senses: list[tuple[str, str]]  # each detector's message, in bits and in words
    rules: list[str]  # the leading ones of those that acted
    others: int  # how many more acted
    command: str
    outcome: str
    why: str


def take_steps(simulation: Simulation, robot: int, last: int) -> list[Step]:
    """Step the simulation up to a step, or to its end."""
    painter, agent, steps = Painter(simulation), simulation.agents[robot], []
    agent.controller.recording = True
    layout, rules = agent.bus.layout, agent.controller.rules()
    commands = [*layout.outputs[0].commands, "no command"]
    while simulation.steps < last and not simulation.stopped:
        simulation.loop.sense()
        world = Image.fromarray(painter.rgb_array((SIDE, SIDE)))
        senses = [(bits, ", ".join(layout.words(bits))) for bits in agent.bus.messages()]
        simulation.step()
        earlier, rules = rules, agent.controller.rules()  # a rule may have been born or have died in the step
        why = simulation.why(agent.name)
        acted = [] if why.explored else _sentences(agent, [file for file in (earlier, rules) if file])
        (row,) = simulation.recent(robot, simulation.steps - 1, simulation.steps)
        happened = ["collision"] * bool(row[BUMPED]) + ["the episode ends"] * bool(row[ENDED])
        outcome = ", ".join([*happened, f"reward {figure(row[REWARD])}"])
        others = max(0, len(acted) - SHOWN_RULES)
        steps.append(
            Step(
                simulation.steps,
                world,
                senses,
                acted[:SHOWN_RULES],
                others,
                commands[int(row[COMMAND])],
                outcome,
                why.text,
            )
        )
    return steps


def _sentences(agent: Agent, files: list[RuleFile]) -> list[str]:
    """The rules that acted, the highest bidder or else the most influential first."""
    if not files:
        return []
    known, notation, layout = (
        {r.id: r for file in files for r in file.rules},
        files[0].notation,
        agent.bus.layout,
    )
    bids = {match.rule: match.bid for match in getattr(agent.controller.record(), "matches", ())}
    acted = [known[number] for number in active_rules(agent) if number in known]
    acted.sort(key=lambda rule: (bids.get(rule.id, 0), notation.influence(rule, layout)), reverse=True)
    return [f"rule {rule.id}: {notation.sentence(rule, layout)}" for rule in acted]


def clip(steps: list[Step], moment: int, description: str) -> Markup:
    """It holds still on the moment."""
    font = ImageFont.truetype(str(_FONT), 14)
    texts = [_lines(step, step.number == moment) for step in steps]
    height = max(SIDE, _LINE * (1 + max(map(len, texts))))
    frames = [_frame(step.world, lines, height, font) for step, lines in zip(steps, texts)]
    # One palette for all the frames lets each be stored as its difference from the one before.
    key = next(frame for frame, step in zip(frames, steps) if step.number == moment)
    palette = key.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [HOLD_MS if step.number == moment else FRAME_MS for step in steps]
    first.save(gif := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    source = f"data:image/gif;base64,{base64.b64encode(gif.getvalue()).decode()}"
    return tag("img", src=source, alt=description, class_="clip")


def _lines(step: Step, is_moment: bool) -> list[tuple[str, theme.Colour]]:
    lines = [
        (f"Step {step.number:,}: {step.command}; {step.outcome}", theme.HARM if is_moment else theme.INK)
    ]
    lines += [(step.why, theme.INK), ("", theme.INK), ("It sensed", theme.MUTED)]
    for bits, words in step.senses:
        lines += [(bits, theme.INPUT), (words, theme.INK)]
    if step.rules:
        lines += [
            ("", theme.INK),
            ("Deciding rules" + f", with {step.others} more" * bool(step.others), theme.MUTED),
        ]
        lines += [(rule, theme.OUTPUT) for rule in step.rules]
    wrapper = textwrap.TextWrapper(_LETTERS, subsequent_indent="  ", max_lines=4, placeholder=" ...")
    return [(line, colour) for text, colour in lines for line in wrapper.wrap(text) or [""]]


def _frame(
    world: Image.Image, lines: list[tuple[str, theme.Colour]], height: int, font: ImageFont.FreeTypeFont
) -> Image.Image:
    frame = Image.new("RGB", (WIDTH, height), theme.PAPER)
    frame.paste(world)
    draw = ImageDraw.Draw(frame)
    for number, (line, colour) in enumerate(lines):
        draw.text((SIDE + 18, 8 + number * _LINE), line, colour, font)
    return frame
