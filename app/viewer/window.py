"""The window: each frame it takes input, lets the simulation go on, and draws what has changed."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from animat.app.viewer.dashboard import STATUS, Dashboard, canvas_on, footer_of
from animat.app.viewer.display import name_of
from animat.app.viewer.keys import REPEATING, Keys
from animat.app.viewer.panels.panel import Panel
from animat.app.viewer.panels.status_line import StatusLine
from animat.app.viewer.session.champions import ChampionPreview
from animat.app.viewer.session.edit import from_the_start
from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.rule_editing import load_file
from animat.files.errors import InputError

SMALLEST = (200, 120)  # pixels; a smaller window stays blank, since its type would have no size
SMOOTH_FRAME = 1 / 60  # seconds
BUSY_FRAME = 1 / 34  # when the simulation could use all the time there is
BUSY_PACE = 3000
SIMULATION_SHARE = 0.5  # of a frame, at least, however slow the drawing
PANEL_SECONDS = 0.09  # between one text panel and the next, while they change too fast to read
READABLE_PACE = 10  # up to which every panel shows every step
REPEAT_DELAY, REPEAT_SECONDS = 0.4, 0.08  # of a key that is held down


class Window:
    def __init__(self, playback: Playback, keep_up: Callable[[], None] = lambda: None) -> None:
        """`keep_up` is called in each frame in which the run may be saved."""
        self.run, self.keep_up = playback, keep_up
        first = playback.lab.sessions[0]
        self.training = training = first.simulation.training
        self.preview = (
            ChampionPreview(first.simulation, training) if training and not training.finished else None
        )
        self._show(
            Playback(Lab(self.preview.session, preview=True), playback.pace) if self.preview else playback
        )
        self._repeating: tuple[str, float] | None = None
        self._began = self._panel_due = time.perf_counter()
        self._overhead = 0.0  # seconds by which a frame outlasts the simulation's budget, smoothed
        self._shown: object = None

    def _show(self, playback: Playback) -> None:
        self.playback, self.lab, self.dashboard = playback, playback.lab, Dashboard(playback, self.training)
        self.keys = Keys(self.dashboard)
        self._held: Panel | None = None
        self._fit()

    def _fit(self) -> None:
        screen = pygame.display.get_surface()
        assert screen is not None
        legible = screen.width >= SMALLEST[0] and screen.height >= SMALLEST[1]
        self._screen, self._size, self._stale = screen, screen.size, True
        self.canvas = canvas_on(screen if legible else pygame.Surface(SMALLEST))
        footer = footer_of(self.canvas.box)
        self.status = StatusLine(self.lab, self.canvas, footer.below(footer.height - STATUS + 1), footer)
        self.dashboard.arrange(self.canvas.box)

    def close(self) -> None:
        """Edits made while the champions were on show hold in the run itself, from its start."""
        if self.preview:
            self.preview.close()
            shown, run = self.preview.session, self.run.lab.sessions[0]
            run.replay.edits = from_the_start(run.replay.edits + shown.replay.edits, rule_step=1)
            run.unsaved, self.run.lab.ending, self.preview = (
                run.unsaved or shown.unsaved,
                self.lab.ending,
                None,
            )

    def frame(self) -> None:
        began, playback = time.perf_counter(), self.playback
        elapsed, self._began = min(began - self._began, 0.25), began
        busy = playback.running and (playback.pace >= BUSY_PACE or playback.search or self.preview)
        length = BUSY_FRAME if busy else SMOOTH_FRAME
        budget = max(length - self._overhead, SIMULATION_SHARE * length)
        self._take_input()
        covered = self.lab.helping or self.lab.browsing or self.lab.question
        if not (covered or any(world.busy for world in self.dashboard.worlds)):
            self._advance(elapsed, budget)
        self._attend()
        self.draw(elapsed)
        self._overhead += 0.1 * (min(max(time.perf_counter() - began - budget, 0), length) - self._overhead)
        if self.preview or not (playback.running and (playback.pace == math.inf or playback.search)):
            time.sleep(max(0.0, began + length - time.perf_counter()))

    def _advance(self, elapsed: float, budget: float) -> None:
        """One of the scenario's events may fail because of an edit, such as by naming an erased obstacle."""
        try:
            self.playback.advance(elapsed, budget)
        except InputError as error:
            if not any(session.replay.edits for session in self.lab.sessions):
                raise
            self.playback.paused, self.playback.search = True, None
            self.lab.say(
                f"The run cannot go on with your changes; undo them, or restart. {error}", refused=True
            )

    def _attend(self) -> None:
        for session in self.lab.sessions:
            while session.replay.refusals:
                self.lab.say(
                    f"One of your changes no longer fits, and is dropped: {session.replay.refusals.pop()}"
                )
        preview = self.preview
        if preview and not preview.between_generations():
            return
        self.keep_up()
        if preview and preview.training.finished:
            self.close()
            self.run.pace, replay = self.playback.pace, self.run.lab.sessions[0].replay
            replay.begin()
            replay.recorder.keep_up()
            self.run.lab.shows_bus = True  # where the evolution was on show
            self._show(self.run)
            self.lab.say("Breeding is over. This is the final champion.")
        elif preview and not self.playback.paused:
            preview.breed()

    # Input

    @contextmanager
    def _refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.lab.say(f"Not done: {error}", refused=True)
            self._stale = True

    def _take_input(self) -> None:
        if self._repeating and time.perf_counter() >= self._repeating[1]:
            key, self._repeating = (
                self._repeating[0],
                (self._repeating[0], time.perf_counter() + REPEAT_SECONDS),
            )
            with self._refusals_shown():
                self._press(key)
        asked = False  # the key that opens a question also types its letter, which is no part of the answer
        for event in pygame.event.get():
            question = self.lab.question
            if not (asked and event.type == pygame.TEXTINPUT):
                with self._refusals_shown():
                    self._handle(event)
            asked = self.lab.question is not question
        with self._refusals_shown():
            self.dashboard.timeline.settle()
            self._stale |= self.lab.finish_background()
        screen = pygame.display.get_surface()
        if screen and (screen is not self._screen or screen.size != self._size):
            self._fit()

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT and self.lab.question and self.lab.question.text is None:
            self.lab.ending = "quit"  # asked twice, it closes, and what is not saved is rescued
        elif event.type == pygame.QUIT:
            self.lab.end("quit")
        elif event.type == pygame.WINDOWEXPOSED:
            self._stale = True
        elif event.type == pygame.KEYUP:
            self._repeating = None
        elif event.type == pygame.DROPFILE:
            load_file(self.lab, Path(event.file))
        if self.lab.question and event.type != pygame.MOUSEBUTTONUP:
            self._stale |= event.type == pygame.KEYDOWN
            self.status.take(event)
        elif event.type == pygame.KEYDOWN:
            key = name_of(event)
            self._repeating = (key, time.perf_counter() + REPEAT_DELAY) if key in REPEATING else None
            self._press(key)
        else:
            self.status.take(event)
            self._handle_mouse(event)

    def _press(self, key: str) -> None:
        self._stale, self.status.hint, self.lab.refused = True, "", False
        if self.lab.helping or key in ("?", "/", "f1"):
            self.lab.helping = key.endswith("shift") or not self.lab.helping
        elif key in self.keys.acts:
            self.keys.acts[key]()

    def _handle_mouse(self, event: pygame.Event) -> None:
        dashboard, held = self.dashboard, self._held if self._held in self.dashboard.places else None
        if hasattr(event, "pos"):
            self.keys.pointer = (event.pos[0] / self.canvas.scale, event.pos[1] / self.canvas.scale)
        pointer, button = self.keys.pointer, getattr(event, "button", 0)
        under = dashboard.panel_at(pointer)
        if event.type == pygame.MOUSEBUTTONDOWN and button <= pygame.BUTTON_RIGHT:
            self._stale, helping, self.lab.helping = True, self.lab.helping, False
            self.status.hint, self.lab.refused = "", False
            if under and not helping and not held:
                self._held = under
                under.press(dashboard.within(under, pointer), button)
        elif event.type == pygame.MOUSEBUTTONUP and button <= pygame.BUTTON_RIGHT and self._held:
            self._stale, panel, self._held = True, self._held, None
            panel.release(dashboard.within(panel, pointer) if held else (-1.0, -1.0))
        elif event.type == pygame.MOUSEMOTION and held:
            self._stale = True
            held.drag(dashboard.within(held, pointer))
        elif event.type == pygame.MOUSEMOTION:
            self.status.hint = under.hint(dashboard.within(under, pointer)) if under else ""
        elif event.type == pygame.MOUSEWHEEL and (scrolled := held or under):
            self._stale = True
            scrolled.scroll(dashboard.within(scrolled, pointer), event.y)

    # Drawing

    def draw(self, elapsed: float) -> None:
        now, lab, playback, canvas = time.perf_counter(), self.lab, self.playback, self.canvas
        if lab.notice and now > lab.notice_until and not lab.question:
            lab.notice, lab.refused = "", False
        self.dashboard.toolbar.progress = self.preview.label if self.preview else ""
        racing = (
            playback.running
            and not lab.browsing
            and (playback.pace > READABLE_PACE or playback.search is not None)
        )
        steps = (
            None if racing else ([session.simulation.steps for session in lab.sessions], lab.session.phase)
        )
        shown = (steps, lab.notice, lab.question, None if racing else self.dashboard.toolbar.progress)
        whole, areas = self._stale or shown != self._shown, []
        if whole:
            self.dashboard.draw_all(canvas)
        elif lab.helping:
            return
        elif racing and not lab.question:
            areas = self.dashboard.draw_some(canvas, due := now >= self._panel_due)
            self._panel_due = now + PANEL_SECONDS if due else self._panel_due
        areas.append(self.status.draw(elapsed))
        if lab.helping:
            self.keys.draw_sheet(canvas)
        pygame.display.update([canvas.surface.get_rect()] if whole else areas)
        self._stale, self._shown = False, shown
