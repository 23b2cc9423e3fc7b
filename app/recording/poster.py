"""A frame of a recording: the world, its curves and its leading rules."""

from animat.app.viewer.drawing.canvas import RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import counted
from animat.app.viewer.learners.rule_list import RuleList
from animat.app.viewer.learners.views import view_of
from animat.app.viewer.panels.charts import Line, draw_charts
from animat.app.viewer.panels.toolbar import cast_of
from animat.app.viewer.session.history import History, marks_of
from animat.app.viewer.theme import (
    BODY,
    GOLD_INK,
    HEADING,
    INK,
    MUTED,
    OUTPUT,
    PAPER,
    RULED,
    SMALL,
    STRONG,
    TITLE,
)
from animat.app.viewer.worlds.moment import capture
from animat.app.viewer.worlds.pictures import picture_of
from animat.scenarios.runs.simulation import Simulation

SIZE = (880, 460)
WORLD = Box(6, 6, 448, 448)
SIDE = Box(468, 10, 398, 440)
LEADERS = 4
RULE_FRAMES = 8  # the rules stay for this many frames, to be read


class Poster:
    """Its `history` has to be made an observer of the simulation."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.picture, self.history = simulation, picture_of(simulation), History(simulation)
        self.view, self._frames = view_of(simulation, 0), 0
        self._leaders: list[tuple[str, str]] = []

    def draw(self, canvas: Canvas, hurried: bool) -> None:
        simulation, side = self.simulation, canvas.part(SIDE)
        canvas.surface.fill(PAPER)
        simulation.loop.sense()
        self.picture.draw(canvas.part(WORLD), capture(simulation), None)
        steps = side.text(f"step {simulation.steps:,}", (SIDE.width, 14), HEADING, INK, RIGHT)
        side.text(simulation.scenario.name, (0, 14), TITLE, width=SIDE.width - steps - 10)
        side.text("fast forward »" * hurried, (SIDE.width, 36), STRONG, GOLD_INK, RIGHT)
        side.text(
            f"{cast_of(simulation)}, counts per 1,000 steps", (0, 36), SMALL, MUTED, width=SIDE.width - 100
        )
        rules, line = self.view.rules(), Line("", self.picture.colour(), self.history, 0)
        charts = side.part(Box(0, 56, SIDE.width, 216 if rules else 380))
        draw_charts(charts, [line], 4, marks_of(simulation), simulation.steps)
        if rules:
            self._rules(side.part(side.box.below(280)), rules)
        self._frames += 1

    def _rules(self, canvas: Canvas, rules: RuleList) -> None:
        if self._frames % RULE_FRAMES == 1 or self.simulation.finished or not self._leaders:
            self._leaders = _leaders(rules)
        width = canvas.box.width
        canvas.rect(Box(0, 0, width, 1), RULED)
        canvas.text(
            f"{counted(rules.size, 'rule')}; these decide most" if rules.size else "No rules yet",
            (0, 15),
            STRONG,
        )
        for number, (condition, action) in enumerate(self._leaders):
            y = 46 + number * 33
            lines = canvas.wrap(f"IF {condition}", width - 96, 2)
            for line, words in enumerate(lines):
                canvas.text(
                    words, (0, y + 14 * (line + 0.5 - len(lines) / 2)), SMALL, MUTED, width=width - 96
                )
            canvas.text(action, (width, y), BODY, OUTPUT, RIGHT, 90)


def _leaders(rules: RuleList) -> list[tuple[str, str]]:
    """The leading rule for each action, and then the next ones."""
    words = [rules.words(slot) for slot in rules.ranked()[:40]]
    firsts = {w.action: w for w in reversed(words)}.values()
    return [(w.condition, w.action) for w in sorted(words, key=lambda w: w not in firsts)[:LEADERS]]
