"""The window: each frame it takes input, lets the simulation go on, and draws what has changed."""

import math
import time
from collections.abc import Callable

import pygame
import pygame_gui

from animat.app.viewer.canvas import Box, Point
from animat.app.viewer.dashboard import Dashboard, canvas_on
from animat.app.viewer.keys import ACTS, REPEATING, draw_sheet
from animat.app.viewer.panel import Panel
from animat.app.viewer.playback import PACES, Playback
from animat.app.viewer.rehearsal import Rehearsal
from animat.app.viewer.session import Session
from animat.app.viewer.theme import BODY, INK, PAPER
from animat.app.viewer.toolbar import Toolbar
from animat.files.errors import InputError

SMALLEST = (200, 120)  # pixels; a smaller window stays blank, since its type would have no size
SMOOTH_FRAME = 1 / 60  # seconds
BUSY_FRAME = 1 / 34  # when the simulation could use all the time there is
BUSY_PACE = 3000
SIMULATION_SHARE = 0.5  # of a frame, at least, however slow the drawing
PANEL_SECONDS = 0.09  # between one text panel and the next, while they change too fast to read
READABLE_PACE = 10  # up to which every panel shows every step


class Window:
    session: Session  # the one on show
    playback: Playback
    dashboard: Dashboard

    def __init__(self, session: Session, pace: float, keep_up: Callable[[], None] = lambda: None) -> None:
        """`keep_up` is called in each frame in which the run may be saved."""
        self.run, self.natural_pace, self.keep_up = session, pace, keep_up
        simulation, training = session.simulation, session.simulation.training
        self.rehearsal = Rehearsal(simulation, training) if training and not training.finished else None
        self._show(self.rehearsal.session if self.rehearsal else session, pace)
        self._fit()
        self.ending: str | None = None  # "quit" or "restart"
        self.pointer: Point = (0.0, 0.0)
        self.helping = False
        self.notice, self._notice_until = "", 0.0
        self._held: Panel | None = None
        self._repeating: tuple[str, float] | None = None
        self._began = self._panel_due = time.perf_counter()
        self._overhead = 0.0  # seconds by which a frame outlasts the simulation's budget, smoothed
        self._shown: object = None

    def _show(self, session: Session, pace: float) -> None:
        self.session, self.playback, self.dashboard = session, Playback(session, pace), Dashboard(session)
        self._held, self._stale = None, True

    def _fit(self) -> None:
        screen = pygame.display.get_surface()
        assert screen is not None
        legible = screen.width >= SMALLEST[0] and screen.height >= SMALLEST[1]
        self.canvas, self._size = canvas_on(screen if legible else pygame.Surface(SMALLEST)), screen.size
        self.toolbar, self._stale = Toolbar(self.canvas, self.dashboard.arena is not None), True
        self.dashboard.arrange(self.canvas.box)

    def say(self, notice: str) -> None:
        self.notice, self._notice_until, self._stale = (
            notice,
            time.perf_counter() + 2.5 + len(notice) / 25,
            True,
        )

    def end(self, how: str) -> None:
        self.ending = how

    def close(self) -> None:
        if self.rehearsal:
            self.rehearsal.close()

    def frame(self) -> None:
        began, playback = time.perf_counter(), self.playback
        elapsed, self._began = min(began - self._began, 0.25), began
        busy = playback.running and (playback.pace >= BUSY_PACE or playback.scout or self.rehearsal)
        length = BUSY_FRAME if busy else SMOOTH_FRAME
        budget = max(length - self._overhead, SIMULATION_SHARE * length)
        self._take_input()
        if not self.helping and not (self.dashboard.arena and self.dashboard.arena.load):
            self.playback.advance(elapsed, budget)
        self._attend()
        self.draw(elapsed)
        self._overhead += 0.1 * (min(max(time.perf_counter() - began - budget, 0), length) - self._overhead)
        if self.rehearsal or not (playback.running and playback.pace == math.inf):
            time.sleep(max(0.0, began + length - time.perf_counter()))

    def _attend(self) -> None:
        rehearsal = self.rehearsal
        if rehearsal and not rehearsal.between_generations():
            return
        self.keep_up()
        if rehearsal and rehearsal.training.finished:
            rehearsal.close()
            self.rehearsal = None
            self.run.recorder.keep_up()
            self._show(self.run, self.playback.pace)
            self.say("Breeding is over. This is the final champion.")
        elif rehearsal and not self.playback.paused:
            rehearsal.breed()

    # Input

    def _take_input(self) -> None:
        events = pygame.event.get()
        if (screen := pygame.display.get_surface()) and screen.size != self._size:
            self._fit()
        if self._repeating and time.perf_counter() >= self._repeating[1]:
            self._repeating = (self._repeating[0], time.perf_counter() + 0.08)
            self._press(self._repeating[0])
        for event in events:
            self.toolbar.manager.process_events(event)
            try:
                self._handle(event)
            except InputError as error:
                self.say(f"Not done: {error}")

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self.end("quit")
        elif event.type == pygame.KEYDOWN:
            typed = getattr(event, "unicode", "")
            key = typed if typed and typed in "?+-1234" else pygame.key.name(event.key)
            self._repeating = (key, time.perf_counter() + 0.4) if key in REPEATING else None
            if not getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI):
                self._press(key)
        elif event.type == pygame.KEYUP:
            self._repeating = None
        elif event.type == pygame_gui.UI_BUTTON_PRESSED and event.ui_element in self.toolbar.keys:
            self._press(self.toolbar.keys[event.ui_element])
        elif event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED:
            self.playback.pace = PACES[round(event.value)]
        elif event.type == pygame.WINDOWEXPOSED:
            self._stale = True
        else:
            self._handle_mouse(event)

    def _press(self, key: str) -> None:
        self._stale = True
        if self.helping or key in ("?", "/", "f1"):
            self.helping = "shift" in key or not self.helping
        elif key in ACTS:
            ACTS[key](self, key)

    def _handle_mouse(self, event: pygame.Event) -> None:
        dashboard, held = self.dashboard, self._held if self._held in self.dashboard.places else None
        if hasattr(event, "pos"):
            self.pointer = (event.pos[0] / self.canvas.scale, event.pos[1] / self.canvas.scale)
        under, button = dashboard.panel_at(self.pointer), getattr(event, "button", 0)
        if event.type == pygame.MOUSEBUTTONDOWN and button <= pygame.BUTTON_RIGHT and under:
            self._stale, helping, self.helping = True, self.helping, False
            if not helping and not held:
                self._held, phase = under, self.session.phase
                under.press(dashboard.within(under, self.pointer), button)
                if self.session.phase not in (None, phase):
                    self.playback.pause()
        elif event.type == pygame.MOUSEBUTTONUP and button <= pygame.BUTTON_RIGHT and self._held:
            self._stale, panel, self._held = True, self._held, None
            panel.release(dashboard.within(panel, self.pointer) if held else (-1.0, -1.0))
        elif event.type == pygame.MOUSEMOTION and held:
            self._stale = True
            held.drag(dashboard.within(held, self.pointer))
        elif event.type == pygame.MOUSEWHEEL and (scrolled := held or under):
            self._stale = True
            scrolled.scroll(dashboard.within(scrolled, self.pointer), event.y)

    # Drawing

    def draw(self, elapsed: float) -> None:
        now, session, playback, canvas = time.perf_counter(), self.session, self.playback, self.canvas
        if self.notice and now > self._notice_until:
            self.notice, self._stale = "", True
        racing = playback.running and (playback.pace > READABLE_PACE or playback.scout is not None)
        shown = None if racing else (session.simulation.steps, session.phase)
        whole, areas = self._stale or shown != self._shown, []
        if whole:
            self.dashboard.draw_all(canvas)
        elif self.helping:
            return
        elif racing:
            areas = self.dashboard.draw_some(canvas, due := now >= self._panel_due)
            self._panel_due = now + PANEL_SECONDS if due else self._panel_due
        areas.append(self.toolbar.draw(playback, self.rehearsal.label if self.rehearsal else "", elapsed))
        if self.notice:
            areas.append(self._draw_notice())
        if self.helping:
            draw_sheet(canvas)
        pygame.display.update([canvas.surface.get_rect()] if whole else areas)
        self._stale, self._shown = False, shown

    def _draw_notice(self) -> pygame.Rect:
        canvas = self.canvas
        lines = canvas.wrap(" ".join(self.notice.split()), canvas.box.width * 0.7, 3, BODY)
        width, height = max(canvas.measure(line, BODY) for line in lines) + 37, 18.5 * len(lines)
        top = 70 if self.dashboard.enlarged else canvas.box.bottom - 32 - height  # clear of the caption
        box = Box(canvas.box.centre[0], top, 0, height).inset(-min(width, 1100) / 2, -9)
        canvas.rect(box, INK, 12)
        canvas.paragraph(" ".join(lines), box.inset(18, 9), BODY, PAPER)
        return canvas.pixels(box)
