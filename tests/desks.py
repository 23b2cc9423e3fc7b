"""A viewer's window on SDL's dummy driver, worked with real key and mouse events."""

import pygame

from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.window import Window
from animat.scenarios import Simulation, load

ROOM = {
    "steps": 3000,
    "world": {"obstacles": [{"kind": "box", "name": "crate", "at": [4, 4], "size": [0.8, 0.8]}]},
    "robot": {"start": [1, 1, 45]},
}


class Desk:
    """It begins paused, at a step, and unless told otherwise with the bus on show."""

    def __init__(self, source=ROOM, overrides=None, size=(1024, 640), steps=0, bus=True):
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_mode(size)
        self.simulation = Simulation(load(source, overrides))
        self.window = Window(Playback(Lab(Session(self.simulation)), 75))
        self.lab.shows_bus = bus
        if steps:
            self.session.seek(steps)
        pygame.event.clear()
        self.press("space")

    def __getattr__(self, name):
        return getattr(self.window, name)

    @property
    def session(self):
        return self.window.lab.session

    @property
    def notice(self):
        return self.window.lab.notice

    def send(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, **details))
        self.window.frame()

    def press(self, *names, mod=0):
        for name in names:
            key, typed = pygame.key.key_code(name), name * (len(name) == 1)
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key, mod=mod, unicode=typed))
            self.send(pygame.KEYUP, key=key, mod=0)

    def answer(self, text):
        """Type over whatever the open question offers, and press Enter."""
        self.press("a", mod=pygame.KMOD_CTRL)
        self.press("backspace")
        self.send(pygame.TEXTINPUT, text=text)
        self.press("return")

    def until(self, done, frames=600):
        for _ in range(frames):
            if done():
                return
            self.window.frame()
        raise AssertionError("it never happened")

    def pixel(self, panel, point):
        """From a panel's own units."""
        (x0, y0), (x1, _) = (self.dashboard.within(panel, at) for at in ((0, 0), (1, 0)))
        return tuple((p - o) / (x1 - x0) * self.canvas.scale for p, o in zip(point, (x0, y0)))

    def in_world(self, point):
        """The pixel of a point in the world's picture."""
        world = self.dashboard.world
        return self.pixel(world, (point[0] + world.area.x, point[1] + world.area.y))

    def at(self, x, y):
        """The pixel of a place in the arena."""
        return self.in_world(self.dashboard.world.camera.to_canvas(x, y))

    def labels(self, panel):
        return [button.label for _, button in panel.buttons]

    def push(self, label, panel=None):
        """Click the button with this label."""
        for each in [panel] if panel else self.dashboard.places:
            for box, button in each.buttons:
                if button.label == label:
                    return self.click(self.pixel(each, box.centre))
        raise AssertionError(f"there is no button {label}")

    def point(self, pixel):
        self.send(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))

    def click(self, pixel, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=pixel, button=button)
        self.send(pygame.MOUSEBUTTONUP, pos=pixel, button=button)

    def drag(self, start, end, notches=0):
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        self.point(end)
        if notches:
            self.wheel(notches)
        self.send(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def wheel(self, notches):
        self.send(pygame.MOUSEWHEEL, x=0, y=notches)

    def image(self, panel=None):
        """The screen, or one panel of it, as [column, row, colour]."""
        area = self.canvas.pixels(self.dashboard.places[panel] if panel else self.canvas.box)
        return pygame.surfarray.array3d(self.canvas.surface.subsurface(area))


def share_of(colour, image):
    return (image == colour).all(axis=-1).mean()
