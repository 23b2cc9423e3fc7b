"""Sliders for the inspected robot's rewards and its learner's main settings."""

import inspect
import math
from dataclasses import dataclass
from functools import partial
from typing import get_args

from animat.app.viewer.drawing.canvas import RIGHT, Box, Canvas, Point
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Tab
from animat.app.viewer.panels.slider import draw_slider, notch_at
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.theme import GOLD_INK, INK, MUTED, SMALL, STRONG
from animat.cfs.kinds import LEARNERS
from animat.files.settings import Settings
from animat.scenarios.spec.loading import parse_assignments

ROW = 23
NAME, FIGURE = 132, 58  # the widths on either side of a slider
SHARES = (0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)  # more notches for a setting that runs from 0 to 1


@dataclass(frozen=True)
class Slider:
    key: str  # dotted, as for --set
    name: str
    description: str
    value: float | None  # None if the setting is left to follow from others
    notches: tuple[float, ...]


def sliders_for(prefix: str, now: Settings, start: Settings, names: tuple[str, ...] | None) -> list[Slider]:
    """With no `names`, there is one for each setting that is a real number."""
    fields = type(now).model_fields
    reals = [
        name for name, field in fields.items() if float in (field.annotation, *get_args(field.annotation))
    ]
    own = inspect.get_annotations(type(now))  # inherited ones, such as an errand's, are more seldom wanted
    reals.sort(
        key=lambda name: (name not in start.model_fields_set, name not in own, not getattr(start, name))
    )
    return [
        Slider(f"{prefix}.{n}", n, fields[n].description or "", getattr(now, n), _notches(now, start, n))
        for n in (reals if names is None else names)
    ]


def _notches(now: Settings, start: Settings, name: str) -> tuple[float, ...]:
    """Round numbers within its limits, from a hundredth of its first value to a hundred times that."""
    schema = type(now).model_json_schema()["properties"][name]
    schema = next((choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"), schema)
    first = getattr(start, name) or 0
    unknown = -2 if schema.get("maximum") == 1 else 3 * (schema.get("type") == "integer")
    power = round(math.log10(abs(first))) if first else unknown
    sizes = [float(f"{digit}e{n}") for n in range(power - 2, power + 2) for digit in (1, 2, 5)]
    sizes += [
        10.0 ** (power + 2),
        *(SHARES if schema.get("maximum", schema.get("exclusiveMaximum")) == 1 else ()),
    ]
    values = {0.0, first, getattr(now, name) or 0, *sizes, *(-size for size in sizes)}
    return tuple(
        int(value) if schema.get("type") == "integer" else value
        for value in sorted(values)
        if schema.get("minimum", -math.inf) <= value <= schema.get("maximum", math.inf)
        and schema.get("exclusiveMinimum", -math.inf) < value < schema.get("exclusiveMaximum", math.inf)
        and (schema.get("type") != "integer" or value == int(value))
    )


class SettingsTab(Tab):
    title = "Settings"

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.tracks: dict[Slider, Box] = {}  # as last drawn
        self._held: tuple[Slider, float] | None = None  # with the value under the pointer
        self._groups: tuple[object, dict[str, list[Slider]]] = None, {}  # for one version of the settings
        self._top = 0

    def grab(self, point: Point, mouse_button: int) -> None:
        if slider := self._slider_at(point):
            self._held = slider, 0
            self.drag(point)

    def drag(self, point: Point) -> None:
        if self._held and (slider := self._held[0]) in self.tracks:
            self._held = slider, slider.notches[notch_at(self.tracks[slider], point, len(slider.notches))]

    def release(self, point: Point) -> None:
        held, self._held = self._held, None
        if held and held[1] != held[0].value:
            self._set(held[0], held[1])

    def scroll(self, point: Point, notches: float) -> None:
        self._top = max(0, self._top - round(notches))

    def hint(self, point: Point) -> str:
        slider = self._slider_at(point)
        return f"{slider.key}: {slider.description}" if slider else super().hint(point)

    def _slider_at(self, point: Point) -> Slider | None:
        return next(
            (slider for slider, track in self.tracks.items() if track.inset(-8, 0).holds(point)), None
        )

    def _set(self, slider: Slider, value: object) -> None:
        self.lab.edit_robot(f"{slider.name} {value}", "set", values={slider.key: value})

    def _ask(self, slider: Slider) -> None:
        def answer(typed: str) -> None:
            self._set(slider, parse_assignments([f"{slider.key}={typed}"], "the value")[slider.key])

        self.lab.ask(slider.key, "" if slider.value is None else f"{slider.value:g}", answer)

    def groups(self) -> dict[str, list[Slider]]:
        session, member = self.session, self.session.member
        if self._groups[0] is not member:
            start = session.simulation.scenario.members[session.agent.name]
            groups = {"Rewards": sliders_for("robot.reward", member.robot.reward, start.robot.reward, None)}
            if (now := member.controller.learning) and (first := start.controller.learning):
                kind = LEARNERS[member.controller.kind]
                prefix = f"controller.{kind.evolves or kind.name}"
                groups["Learning"] = sliders_for(prefix, now, first, session.view.sliders)
            self._groups = member, groups
        return self._groups[1]

    def draw(self, canvas: Canvas) -> None:
        box, lab, self.tracks = canvas.box.inset(8, 4), self.lab, {}
        self.draw_tabs(canvas)
        buttons = [
            Button("Reward", partial(lab.pay, 1), "Add the largest of its rewards to the next step's (G)."),
            Button("Punish", partial(lab.pay, -1), "Take as much away (X)."),
            Button(
                "Freeze",
                lab.toggle_frozen,
                "Stop learning, or go on (L).",
                self.session.agent.controller.frozen,
            ),
        ]
        self.button_row(canvas, box.right, box.y, buttons)
        groups, box = self.groups(), box.below(TITLE_ROW)
        rows, width = int(box.height // ROW) - 1, (box.width - 24) / 2
        self._top = max(0, min(self._top, max(map(len, groups.values())) - rows))
        for number, (heading, sliders) in enumerate(groups.items()):
            column = Box(box.x + number * (width + 24), box.y, width, ROW)
            top = max(0, min(self._top, len(sliders) - rows))
            canvas.text(heading, (column.x, column.centre[1]), STRONG, MUTED)
            if more := len(sliders) - len(sliders[top:][:rows]):
                canvas.text(f"scroll for {more} more", (column.right, column.centre[1]), SMALL, MUTED, RIGHT)
            for row, slider in enumerate(sliders[top:][:rows], 1):
                self._draw_slider(canvas, column._replace(y=column.y + row * ROW), slider)

    def _draw_slider(self, canvas: Canvas, box: Box, slider: Slider) -> None:
        held = self._held is not None and self._held[0] == slider
        value, y = self._held[1] if self._held and held else slider.value, box.centre[1]
        name = min(NAME, box.width * 0.42)
        canvas.text(slider.name.replace("_", " "), (box.x, y), width=name - 10)
        track = self.tracks[slider] = box.after(name)._replace(width=box.width - name - FIGURE)
        nearest = min(range(len(slider.notches)), key=lambda n: abs(slider.notches[n] - (value or 0)))
        draw_slider(canvas, track, nearest, len(slider.notches))
        figure = "auto" if value is None else f"{value:g}" if abs(value) < 1e4 else brief(value)
        canvas.text(
            figure.replace("-", "\N{MINUS SIGN}"), (box.right, y), STRONG, GOLD_INK if held else INK, RIGHT
        )
        typed = Button(slider.key, partial(self._ask, slider), "Click to type a value.")
        self.buttons.append((box.after(box.width - FIGURE + 10), typed))
