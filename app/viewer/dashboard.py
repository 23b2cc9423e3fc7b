"""Where the panels go, for any size of window, and which of them to draw in a frame."""

import pygame

from animat.app.viewer.drawing.canvas import Box, Canvas, Point
from animat.app.viewer.panels.arena_editor import ArenaEditor
from animat.app.viewer.panels.births import BirthsTab
from animat.app.viewer.panels.bus import BusPanel
from animat.app.viewer.panels.curves import CurvesPanel
from animat.app.viewer.panels.evolution import CrossingTab, EvolutionTab
from animat.app.viewer.panels.gallery import Gallery
from animat.app.viewer.panels.maze_editor import MazeEditor
from animat.app.viewer.panels.panel import Panel, Tab
from animat.app.viewer.panels.rule_card import RuleCard
from animat.app.viewer.panels.rules import RulesTab
from animat.app.viewer.panels.settings import SettingsTab
from animat.app.viewer.panels.timeline import Timeline
from animat.app.viewer.panels.toolbar import Toolbar
from animat.app.viewer.panels.tour import TourPanel
from animat.app.viewer.panels.why import WhyTab
from animat.app.viewer.panels.world import WorldPanel
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import DESK, PAPER, RULED
from animat.scenarios.runs.evolution import Evolution

LEAST = (1200, 750)  # units that every window has room for
ROOMIEST = 1.2  # times that. Up to there, a larger window shows more in type of the same size
HEADER, TOUR, TIMELINE, STATUS = 46, 56, 42, 24  # heights
GUTTER = 8
BORDER = 5  # between a card's edge and its panel
CURVES, CARD = 190, 290  # the least heights of the curves, and of a rule's card under an enlarged panel
WHY = 290  # the height of the reasons, while the run goes on
EDITORS: dict[str, type[WorldPanel]] = {"arena": ArenaEditor, "maze": MazeEditor}


def canvas_on(surface: pygame.Surface) -> Canvas:
    fitting = min(surface.width / LEAST[0], surface.height / LEAST[1])
    return Canvas(surface, max(min(fitting, 1), fitting / ROOMIEST))


def footer_of(screen: Box) -> Box:
    """Where the timeline and the status line go."""
    return screen.inset(GUTTER, 0).below(screen.height - TIMELINE - STATUS)


class Dashboard:
    def __init__(self, playback: Playback, training: Evolution | None = None) -> None:
        self.playback, self.lab = playback, playback.lab
        self.toolbar, self.timeline = Toolbar(playback), Timeline(playback)
        self.bus, self.curves, self.card = BusPanel(playback), CurvesPanel(playback), RuleCard(playback)
        self.rules, self.births, self.settings = (
            RulesTab(playback),
            BirthsTab(playback),
            SettingsTab(playback),
        )
        self.why, self.tour, self.gallery = WhyTab(playback), TourPanel(playback), Gallery(playback)
        self.evolution = EvolutionTab(playback, training) if training else None
        self.crossing = CrossingTab(playback, training) if training else None
        self.enlarged = ""  # "world", "bus", "rules" or "curves"
        self.places: dict[Panel, Box] = {}
        self.magnified = 1.0
        self._worlds: dict[Session, WorldPanel] = {}
        self._turn = 0

    @property
    def worlds(self) -> list[WorldPanel]:
        self._worlds = {
            session: self._worlds.get(session)
            or EDITORS.get(session.simulation.scenario.world.kind, WorldPanel)(self.playback, session)
            for session in self.lab.sessions
        }
        return [*self._worlds.values()]

    @property
    def world(self) -> WorldPanel:
        """The inspected run's."""
        return self.worlds[self.lab.sessions.index(self.lab.session)]

    @property
    def tab(self) -> Tab:
        """The one on show, of those that suit the inspected robot."""
        session = self.lab.session
        suiting = (
            self.evolution,
            self.crossing,
            session.view.has_rules and self.rules,
            session.view.shows_births and not self.evolution and self.births,
            self.why,
            self.settings,
        )
        tabs: list[Tab] = [tab for tab in suiting if tab]
        tab = next((tab for tab in tabs if tab.title == self.lab.tab), tabs[0])
        tab.titles = [tab.title for tab in tabs]
        return tab

    def arrange(self, screen: Box) -> None:
        footer = footer_of(screen)
        area = screen.inset(GUTTER, 0).below(HEADER).above(footer.height + GUTTER)
        self.magnified = {"": 1.0, "world": 1.0, "rules": 1.15}.get(self.enlarged, 1.3)
        self.places = {self.toolbar: area._replace(y=0, height=HEADER), self.timeline: footer.above(STATUS)}
        if self.lab.browsing:
            self.magnified, self.places[self.gallery] = 1.0, area
            return
        if self.lab.session.simulation.scenario.tour and not self.lab.preview:
            self.places[self.tour], area = area._replace(height=TOUR), area.below(TOUR + GUTTER)
        if self.enlarged:
            self.places |= self._enlarged(area)
        elif len(self.worlds) > 1:
            self.places |= self._side_by_side(area)
        else:
            self.places |= (
                self._inside(area) if self.lab.shows_bus or self.lab.preview else self._outside(area)
            )

    def _outside(self, area: Box) -> dict[Panel, Box]:
        """The robot, why it acts, and how well it is learning."""
        left = area._replace(width=min(area.height + 2 * HEADER, area.width * 0.54))
        right, self.why.titles = area.after(left.width + GUTTER), ()
        still = not self.playback.running  # then it lists rules too
        why = min(area.height * 0.64, area.height - CURVES - GUTTER) if still else WHY
        lower = self.curves if self.lab.session.selected is None else self.card
        return {self.world: left, self.why: right._replace(height=why), lower: right.below(why + GUTTER)}

    def _inside(self, area: Box) -> dict[Panel, Box]:
        left = area._replace(width=max(area.width * 0.39, min(area.width - 800, area.width * 0.5)))
        right = area.after(left.width + GUTTER)
        world, bus = min(area.height - CURVES - GUTTER, left.width), area.height * 0.65
        return {
            self.world: left._replace(height=world),
            self.curves: left.below(world + GUTTER),
            self.bus: right._replace(height=bus),
            self._lower(): right.below(bus + GUTTER),
        }

    def _side_by_side(self, area: Box) -> dict[Panel, Box]:
        upper = area._replace(height=area.height * 0.61)
        halves = _halves(area.below(upper.height + GUTTER))
        lower, curves = (
            halves if self.lab.session is self.lab.sessions[0] else halves[::-1]
        )  # under its world
        return {**dict(zip(self.worlds, _halves(upper))), self.curves: curves, self._lower(): lower}

    def _enlarged(self, area: Box) -> dict[Panel, Box]:
        if self.enlarged == "world":
            return dict(zip(self.worlds, _halves(area) if len(self.worlds) > 1 else [area]))
        panel = {"bus": self.bus, "rules": self.tab, "curves": self.curves}[self.enlarged]
        if self.lab.session.selected is None or panel is self.curves:
            return {panel: area}
        self.magnified = 1.0
        return {panel: area.above(CARD), self.card: area.below(area.height - CARD + GUTTER)}

    def _lower(self) -> Panel:
        return self.tab if self.lab.session.selected is None else self.card

    def draw_all(self, canvas: Canvas) -> None:
        self.arrange(canvas.box)
        canvas.surface.fill(DESK)
        for panel, box in self.places.items():
            if panel is not self.toolbar:
                canvas.rect(box, PAPER, 9, RULED)
            self._draw(canvas, panel)

    def draw_some(self, canvas: Canvas, others: bool) -> list[pygame.Rect]:
        """The worlds and, with `others`, the two strips and the next panel in turn. Gives the areas drawn."""
        panels: list[Panel] = [panel for panel in self.places if isinstance(panel, WorldPanel)]
        if others:
            panels += [self.toolbar, self.timeline]
            rest, self._turn = [panel for panel in self.places if panel not in panels], self._turn + 1
            panels += [rest[self._turn % len(rest)]] if rest else []
        return [self._draw(canvas, panel) for panel in panels]

    def _draw(self, canvas: Canvas, panel: Panel) -> pygame.Rect:
        box = self.places[panel].inset(BORDER)
        part = canvas.part(box, self._magnification(panel))
        part.surface.fill(panel.ground)
        panel.paint(part)
        return canvas.pixels(box)

    def _magnification(self, panel: Panel) -> float:
        return 1.0 if panel in (self.toolbar, self.timeline, self.tour) else self.magnified

    def panel_at(self, point: Point) -> Panel | None:
        return next((panel for panel, box in self.places.items() if box.holds(point)), None)

    def within(self, panel: Panel, point: Point) -> Point:
        box, factor = self.places[panel].inset(BORDER), self._magnification(panel)
        return (point[0] - box.x) / factor, (point[1] - box.y) / factor


def _halves(box: Box) -> list[Box]:
    left = box._replace(width=(box.width - GUTTER) / 2)
    return [left, box.after(left.width + GUTTER)]
