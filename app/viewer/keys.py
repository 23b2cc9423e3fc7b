"""What each key does, and the sheet that lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pygame

from animat.app.viewer.canvas import CENTRE, Box, Canvas
from animat.app.viewer.playback import PACES
from animat.app.viewer.saving import keep_rules, keep_world
from animat.app.viewer.theme import BODY, DESK, HEADING, INK, MUTED, PAPER, RULED, STRONG, TITLE

if TYPE_CHECKING:
    from animat.app.viewer.window import Window


@dataclass(frozen=True)
class Binding:
    label: str
    meaning: str
    keys: tuple[str, ...] = ()  # as pygame names them; the mouse has none
    act: Callable[["Window", str], None] = lambda window, key: None


def _change_pace(window: "Window", key: str) -> None:
    window.playback.shift(-1 if "-" in key else 1)


def _full_speed(window: "Window", key: str) -> None:
    playback = window.playback
    playback.pace = window.natural_pace if playback.pace == PACES[-1] else PACES[-1]


def _pay(window: "Window", key: str) -> None:
    """As much as the largest of the robot's own rewards, so that it counts whatever their scale."""
    session, sign = window.session, 1 if key == "g" else -1
    figures = session.simulation.members[session.focus].robot.reward.model_dump().values()
    amount = max((abs(figure) for figure in figures if type(figure) in (int, float)), default=0) or 1
    session.agent.bonus += sign * amount
    session.mark("reward" if sign > 0 else "punish")
    window.say(f"The next step's reward gets {session.agent.bonus:+g}.")


def _freeze(window: "Window", key: str) -> None:
    session = window.session
    action = "unfreeze" if session.agent.controller.frozen else "freeze"
    session.simulation.do(action, robot=session.agent.name)
    session.mark(action)
    window.say("Learning is frozen." if action == "freeze" else "Learning goes on.")


def _save(window: "Window", key: str) -> None:
    simulation = window.session.simulation
    paths = keep_rules(simulation) if key == "s" else [keep_world(window.run.simulation.scenario, simulation)]
    window.say(f"Saved {', '.join(map(str, paths))}")


def _edit(window: "Window", key: str) -> None:
    dashboard = window.dashboard
    if not dashboard.arena or dashboard.panel_at(window.pointer) is not dashboard.arena:
        return window.say("Point into an arena first.")
    point = dashboard.within(dashboard.arena, window.pointer)
    if key in ("b", "o"):
        return dashboard.arena.add("box" if key == "b" else "circle", point)
    dashboard.arena.delete(point)


def _look(window: "Window", key: str) -> None:
    if not (arena := window.dashboard.arena):
        return window.say("That works in an arena.")
    if key == "h":
        arena.picture.heat = not arena.picture.heat
    elif key == "t":
        arena.follow()
    else:
        arena.camera.following = False
        arena.camera.reset()


def _enlarge(window: "Window", key: str) -> None:
    dashboard = window.dashboard
    panel = (dashboard.world, dashboard.bus, dashboard.rules, dashboard.curves)[int(key) - 1]
    dashboard.enlarged = None if panel is dashboard.enlarged else panel


def _next_robot(window: "Window", key: str) -> None:
    window.session.inspect((window.session.focus + 1) % len(window.session.simulation.agents))


def _back(window: "Window", key: str) -> None:
    if window.session.selected is None:
        window.dashboard.enlarged = None
    window.session.selected = None


SHEET = {
    "Time": (
        Binding("Space", "pause, play, or go on past the end", ("space",), lambda w, _: w.playback.toggle()),
        Binding("Right", "next phase", ("right",), lambda w, _: w.playback.one_phase()),
        Binding("Left", "previous phase of this cycle", ("left",), lambda w, _: w.playback.back_a_phase()),
        Binding("Down", "next cycle", ("down",), lambda w, _: w.playback.one_cycle()),
        Binding("C", "run to the next collision or mistake", ("c",), lambda w, _: w.playback.hunt()),
        Binding("+  -", "faster, slower", ("+", "=", "-", "[+]", "[-]"), _change_pace),
        Binding("F", "full speed, and back", ("f",), _full_speed),
        Binding("R", "restart with a new seed", ("r",), lambda w, _: w.end("restart")),
        Binding("Q", "quit", ("q",), lambda w, _: w.end("quit")),
    ),
    "Look": (
        Binding("1 2 3 4", "enlarge the world, bus, rules, curves", ("1", "2", "3", "4"), _enlarge),
        Binding("Click", "select a rule, or sort by a heading"),
        Binding("Wheel", "zoom, or scroll the rules"),
        Binding("Drag", "pan, when it is the floor"),
        Binding("T", "track the robot", ("t",), _look),
        Binding("0", "see the whole world", ("0", "home"), _look),
        Binding("H", "heat map of visits", ("h",), _look),
        Binding("Tab", "inspect the next robot", ("tab",), _next_robot),
        Binding("Esc", "back", ("escape",), _back),
    ),
    "Hands on": (
        Binding("Drag", "carry an obstacle or the robot"),
        Binding("Wheel", "turn what is being carried"),
        Binding("Right click", "add a box, or delete an obstacle"),
        Binding("B  O", "add a box, a circle, at the pointer", ("b", "o"), _edit),
        Binding("Delete", "delete the obstacle at the pointer", ("delete", "backspace"), _edit),
        Binding("G  X", "reward, punish", ("g", "x"), _pay),
        Binding("L", "freeze learning, and unfreeze it", ("l",), _freeze),
        Binding("S", "save the rules in a new file", ("s",), _save),
        Binding("W", "save the world as a new scenario", ("w",), _save),
    ),
}
ACTS = {key: binding.act for group in SHEET.values() for binding in group for key in binding.keys}
REPEATING = ("right", "left", "down")


def draw_sheet(canvas: Canvas) -> None:
    canvas.surface.fill((150, 152, 158), special_flags=pygame.BLEND_RGB_MULT)
    sheet = Box(canvas.box.centre[0] - 560, canvas.box.centre[1] - 215, 1120, 430)
    canvas.rect(sheet, PAPER, 12)
    used = canvas.text("Keys", (sheet.x + 28, sheet.y + 36), TITLE)
    canvas.text("Any key closes this.", (sheet.x + 42 + used, sheet.y + 37), BODY, MUTED)
    for column, (heading, bindings) in enumerate(SHEET.items()):
        x = sheet.x + 28 + column * 360
        canvas.text(heading, (x, sheet.y + 84), HEADING, MUTED)
        for row, binding in enumerate(bindings):
            cap = Box(x, sheet.y + 106 + row * 34, 82, 26)
            canvas.rect(cap, DESK if binding.keys else PAPER, 6, RULED)
            canvas.text(binding.label, cap.centre, STRONG, INK, CENTRE)
            canvas.text(binding.meaning, (cap.right + 10, cap.centre[1]), BODY)
