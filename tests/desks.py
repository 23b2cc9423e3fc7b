"""A viewer's window on SDL's dummy driver, worked with real key and mouse events."""

import pygame

from animat.app.viewer.session import Session
from animat.app.viewer.window import Window
from animat.scenarios import Simulation, load

ROOM = {
    "steps": 3000,
    "world": {"obstacles": [{"kind": "box", "name": "crate", "at": [4, 4], "size": [0.8, 0.8]}]},
    "robot": {"start": [1, 1, 45]},
}


class Desk:
    """It begins paused."""

    def __init__(self, source=ROOM, overrides=None, size=(1024, 640), steps=0):
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_mode(size)
        self.simulation = Simulation(load(source, overrides))
        self.window = Window(Session(self.simulation), 75)
        if steps:
            self.simulation.step(steps)
        pygame.event.clear()
        self.press("space")

    def __getattr__(self, name):
        return getattr(self.window, name)

    def send(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, **details))
        self.window.frame()

    def press(self, *names):
        for name in names:
            key = pygame.key.key_code(name)
            pygame.event.post(
                pygame.event.Event(pygame.KEYDOWN, key=key, mod=0, unicode=name * (len(name) == 1))
            )
            self.send(pygame.KEYUP, key=key, mod=0)

    def until(self, done, frames=600):
        for _ in range(frames):
            if done():
                return
            self.window.frame()
        raise AssertionError("it never happened")

    def pixel(self, panel, point):
        """From a panel's own units."""
        origin = self.dashboard.within(panel, (0, 0))
        return tuple((p - o) * self.dashboard.magnified * self.canvas.scale for p, o in zip(point, origin))

    def at(self, x, y):
        """The pixel of a place in the arena."""
        return self.pixel(self.dashboard.arena, self.dashboard.arena.camera.to_canvas(x, y))

    def point(self, pixel):
        self.send(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))

    def click(self, pixel, button=1):
        self.drag(pixel, pixel, button)

    def drag(self, start, end, button=1, notches=0):
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=button)
        self.point(end)
        if notches:
            self.wheel(notches)
        self.send(pygame.MOUSEBUTTONUP, pos=end, button=button)
        self.window.frame()  # in which a widget's own event arrives

    def wheel(self, notches):
        self.send(pygame.MOUSEWHEEL, x=0, y=notches)

    def image(self, panel=None):
        """The screen, or one panel of it, as [column, row, colour]."""
        area = self.canvas.pixels(self.dashboard.places[panel] if panel else self.canvas.box)
        return pygame.surfarray.array3d(self.canvas.surface.subsurface(area))


def share_of(colour, image):
    return (image == colour).all(axis=-1).mean()
