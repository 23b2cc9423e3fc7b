"""Where the panels go, for any size of window, and which of them to draw in a frame."""

import pygame

from animat.app.viewer.arena_picture import ArenaPicture
from animat.app.viewer.bus_panel import BusPanel
from animat.app.viewer.canvas import Box, Canvas, Point
from animat.app.viewer.census import census_of
from animat.app.viewer.curves_panel import CurvesPanel
from animat.app.viewer.panel import Panel
from animat.app.viewer.rule_card import RuleCard
from animat.app.viewer.rules_panel import RulesPanel
from animat.app.viewer.session import Session
from animat.app.viewer.theme import DESK, PAPER, RULED
from animat.app.viewer.world_panel import ArenaPanel, WorldPanel

LEAST = (1200, 750)  # units that every window has room for
HEADER = 52
GUTTER = 10
BORDER = 5  # between a card's edge and its panel


def canvas_on(surface: pygame.Surface) -> Canvas:
    return Canvas(surface, min(surface.width / LEAST[0], surface.height / LEAST[1]))


class Dashboard:
    def __init__(self, session: Session) -> None:
        self.session, picture = session, session.picture
        self.arena = ArenaPanel(session, picture) if isinstance(picture, ArenaPicture) else None
        self.world = self.arena or WorldPanel(session)
        self.bus, self.rules, self.curves = BusPanel(session), RulesPanel(session), CurvesPanel(session)
        self.card = RuleCard(session)
        self.enlarged: Panel | None = None
        self.places: dict[Panel, Box] = {}
        self.magnified = 1.0
        self._turn = 0
        self._ruled = any(census_of(agent.controller) for agent in session.simulation.agents)
        left, bottom, right, top = self.arena.world.bounds if self.arena else (0, 0, 1, 0.82)
        self._shape = min(
            max((top - bottom) / (right - left), 0.72), 1.3
        )  # the world's height over its width

    def arrange(self, screen: Box) -> None:
        area = Box(GUTTER, HEADER, screen.width - 2 * GUTTER, screen.height - HEADER - GUTTER)
        selecting = self.session.selected is not None
        if self.enlarged:
            self.magnified = 1.3 if self.enlarged is self.rules else 1.45
            card = 290 * (selecting and self.enlarged in (self.bus, self.rules))
            self.places = {self.enlarged: area._replace(height=area.height - card)}
            if card:
                self.places[self.card] = area.below(area.height - card + GUTTER)
            return
        left = area._replace(width=max(area.width * 0.39, min(area.width - 780, area.width * 0.5)))
        right = area._replace(x=left.right + GUTTER, width=area.width - left.width - GUTTER)
        upper_left, upper_right = min(area.height - 232, left.width * self._shape), area.height * 0.615
        self.magnified, self.places = 1.0, {self.bus: right._replace(height=upper_right)}
        if self._ruled:
            self.places[self.world], self.places[self.rules] = (
                left._replace(height=upper_left),
                right.below(upper_right + GUTTER),
            )
            self.places[self.card if selecting else self.curves] = left.below(upper_left + GUTTER)
        else:
            self.places |= {self.world: left, self.curves: right.below(upper_right + GUTTER)}

    def draw_all(self, canvas: Canvas) -> None:
        self.arrange(canvas.box)
        canvas.surface.fill(DESK)
        for panel, box in self.places.items():
            canvas.rect(box, PAPER, 9, RULED)
            self._draw(canvas, panel)

    def draw_some(self, canvas: Canvas, other: bool) -> list[pygame.Rect]:
        """The world and, with `other`, the next of the other panels in turn. Gives the areas drawn."""
        panels: list[Panel] = [self.world] if self.world in self.places else []
        if other and (others := [panel for panel in self.places if panel is not self.world]):
            self._turn += 1
            panels.append(others[self._turn % len(others)])
        return [self._draw(canvas, panel) for panel in panels]

    def _draw(self, canvas: Canvas, panel: Panel) -> pygame.Rect:
        box = self.places[panel].inset(BORDER)
        part = canvas.part(box, self.magnified)
        if panel is not self.arena:  # which covers every pixel itself
            part.surface.fill(PAPER)
        panel.draw(part)
        return canvas.pixels(box)

    def panel_at(self, point: Point) -> Panel | None:
        return next((panel for panel, box in self.places.items() if box.holds(point)), None)

    def within(self, panel: Panel, point: Point) -> Point:
        box = self.places[panel].inset(BORDER)
        return (point[0] - box.x) / self.magnified, (point[1] - box.y) / self.magnified
