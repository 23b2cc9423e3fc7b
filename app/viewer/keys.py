"""What each key does, and the sheet that lists them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import pygame

from animat.app.viewer.dashboard import Dashboard
from animat.app.viewer.display import toggle_full_screen
from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, Point
from animat.app.viewer.panels.arena_editor import ArenaEditor
from animat.app.viewer.session import rule_editing
from animat.app.viewer.theme import BODY, DESK, HEADING, INK, MUTED, PAPER, RULED, STRONG, TITLE
from animat.files.errors import InputError

REPEATING = ("right", "left", "down", "up")


@dataclass(frozen=True)
class Binding:
    label: str
    meaning: str
    acts: Mapping[str, Callable[[], object]] = field(default_factory=dict)  # by key; the mouse has none


class Keys:
    def __init__(self, dashboard: Dashboard) -> None:
        self.dashboard, self.playback, self.lab = dashboard, dashboard.playback, dashboard.lab
        self.pointer: Point = (0.0, 0.0)
        self.sheet = {"Time": self._time(), "Look": self._look(), "Change": self._change()}
        self.acts = {key: act for group in self.sheet.values() for b in group for key, act in b.acts.items()}

    def _time(self) -> list[Binding]:
        playback, lab = self.playback, self.lab
        faster, slower = partial(playback.shift, 1), partial(playback.shift, -1)
        ends = {"home": lambda: playback.go_to(0), "end": lambda: playback.go_to(lab.session.replay.furthest)}
        return [
            Binding("Space", "pause, play, or go on past the end", {"space": playback.toggle}),
            Binding(
                "Right  Left",
                "next phase, previous phase",
                {"right": playback.next_phase, "left": playback.previous_phase},
            ),
            Binding(
                "Down  Up",
                "next step, previous step",
                {"down": playback.next_cycle, "up": playback.previous_cycle},
            ),
            Binding("Home  End", "first step, furthest step", ends),
            Binding("J", "jump to a step", {"j": self._ask_for_step}),
            Binding("C", "run to the next collision or failed trial", {"c": playback.next_failure}),
            Binding("Shift C", "back to the last collision", {"shift c": playback.previous_collision}),
            Binding(
                "+  -",
                "faster, slower",
                {"+": faster, "=": faster, "[+]": faster, "-": slower, "[-]": slower},
            ),
            Binding("F", "full speed, and back", {"f": playback.toggle_full_speed}),
            Binding(
                "PgDn  PgUp",
                "next stop of a lesson, previous stop",
                {
                    "page down": lambda: playback.visit(lab.stop + 1),
                    "page up": lambda: playback.visit(lab.stop - 1),
                },
            ),
            Binding("R", "restart, keeping your changes", {"r": partial(lab.end, "restart")}),
            Binding("N", "the same, with the next seed", {"n": partial(lab.end, "next seed")}),
            Binding("Q", "quit", {"q": partial(lab.end, "quit")}),
        ]

    def _look(self) -> list[Binding]:
        panels = enumerate(("world", "bus", "rules", "curves"), 1)
        return [
            Binding("I", "look inside: the bus and the rules", {"i": partial(self.lab.toggle, "shows_bus")}),
            Binding("E", "examples: lessons and the library", {"e": partial(self.lab.toggle, "browsing")}),
            Binding(
                "1 2 3 4",
                "enlarge the world, bus, rules, curves",
                {str(n): partial(self._enlarge, p) for n, p in panels},
            ),
            Binding("F11", "full screen", {"f11": toggle_full_screen}),
            Binding("M", "rules as 0, 1 and #, or in words", {"m": partial(self.lab.toggle, "shows_bits")}),
            Binding("V", "compare with other settings", {"v": self.lab.toggle_comparison}),
            Binding("Click", "select a rule, or sort by a heading"),
            Binding("Wheel", "zoom, or scroll the rules"),
            Binding("Drag", "pan, when it is the floor"),
            Binding("T", "track the robot", {"t": lambda: self._arena().follow()}),
            Binding("0", "see the whole world", {"0": self._see_all}),
            Binding("P", "policy map: what it would do where", {"p": self._toggle_map}),
            Binding("H", "heat map of visits", {"h": self._toggle_heat}),
            Binding("Tab", "inspect the next robot or run", {"tab": self._inspect_next}),
            Binding("Esc", "back", {"escape": self._back}),
        ]

    def _change(self) -> list[Binding]:
        lab = self.lab
        undoing = {
            "z": lab.undo,
            "ctrl z": lab.undo,
            "y": lab.redo,
            "ctrl y": lab.redo,
            "shift ctrl z": lab.redo,
        }
        return [
            Binding("Drag", "move, draw or resize, with a tool"),
            Binding("Wheel", "turn what is being moved"),
            Binding("Right click", "add a box, or erase"),
            Binding(
                "B  O",
                "add a box, a circle, at the pointer",
                {"b": partial(self._add, "box"), "o": partial(self._add, "circle")},
            ),
            Binding("Delete", "erase at the pointer", {"delete": self._erase, "backspace": self._erase}),
            Binding("G  X", "reward, punish", {"g": partial(lab.pay, 1), "x": partial(lab.pay, -1)}),
            Binding("L", "freeze learning, and unfreeze it", {"l": lab.toggle_frozen}),
            Binding("A", "add a rule", {"a": partial(rule_editing.ask_for_rule, lab)}),
            Binding("S", "save the rules in a new file", {"s": lab.save_rules}),
            Binding("U", "load the rules from a file again", {"u": partial(rule_editing.ask_for_file, lab)}),
            Binding("Z  Y", "undo, redo", undoing),
            Binding("W", "save a scenario with your changes", {"w": lab.save_scenario}),
        ]

    def _ask_for_step(self) -> None:
        def answer(typed: str) -> None:
            if (
                not (digits := typed.strip().replace(",", "").replace("_", "")).isdecimal()
                or len(digits) > 15
            ):
                raise InputError(f"a step is a whole number, not '{typed:.40}'")
            self.playback.go_to(int(digits))

        self.lab.ask("Go to step", "", answer)

    def _enlarge(self, panel: str) -> None:
        self.dashboard.enlarged = "" if panel == self.dashboard.enlarged else panel

    def _back(self) -> None:
        lab, session = self.lab, self.lab.session
        if not (lab.browsing or session.selected or session.what_if):
            self.dashboard.enlarged = ""
        lab.browsing, session.selected, session.what_if = False, None, None

    def _inspect_next(self) -> None:
        session = self.lab.session
        session.inspect((session.focus + 1) % len(session.simulation.agents))
        for other in self.lab.others if session.focus == 0 else ():
            self.lab.inspect(other)

    def _arena(self) -> ArenaEditor:
        if not isinstance(world := self.dashboard.world, ArenaEditor):
            raise InputError("that works only in an arena")
        return world

    def _see_all(self) -> None:
        camera = self._arena().camera
        camera.following = False
        camera.reset()

    def _toggle_map(self) -> None:
        self._arena()
        self.lab.toggle("shows_map")

    def _toggle_heat(self) -> None:
        shown = not self._arena().picture.shows_heat
        for world in self.dashboard.worlds:
            if isinstance(world, ArenaEditor):
                world.picture.shows_heat = shown

    def _pointed_at(self) -> tuple[ArenaEditor, Point]:
        if not isinstance(panel := self.dashboard.panel_at(self.pointer), ArenaEditor):
            raise InputError("point into an arena first")
        return panel, panel.place_of(self.dashboard.within(panel, self.pointer))

    def _add(self, kind: str) -> None:
        arena, place = self._pointed_at()
        arena.add(kind, place)

    def _erase(self) -> None:
        arena, place = self._pointed_at()
        arena.erase(place)

    def draw_sheet(self, canvas: Canvas) -> None:
        canvas.surface.fill((150, 152, 158), special_flags=pygame.BLEND_RGB_MULT)
        sheet = Box(*canvas.box.centre, 0, 0).inset(-570, -312)
        canvas.rect(sheet, PAPER, 12)
        used = canvas.text("Keys", (sheet.x + 28, sheet.y + 36), TITLE)
        canvas.text("Any key closes this.", (sheet.x + 42 + used, sheet.y + 37), BODY, MUTED)
        for column, (heading, bindings) in enumerate(self.sheet.items()):
            x = sheet.x + 28 + column * 368
            canvas.text(heading, (x, sheet.y + 84), HEADING, MUTED)
            for row, binding in enumerate(bindings):
                cap = Box(x, sheet.y + 106 + row * 33.5, 90, 26)
                canvas.rect(cap, DESK if binding.acts else PAPER, 6, RULED)
                canvas.text(binding.label, cap.centre, STRONG, INK, CENTRE)
                canvas.text(binding.meaning, (cap.right + 10, cap.centre[1]), BODY)
