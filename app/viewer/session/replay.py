"""A run that can be wound back.

A run follows from its scenario and the edits made by hand. So any earlier step is reached by restoring the
keyframe before it and stepping on, making the edits again as their steps come.
"""

import bisect
import math
import time
from collections.abc import Sequence

import numpy as np

from animat.app.viewer.session.edit import Edit
from animat.app.viewer.session.keyframes import Keyframe, Keyframes
from animat.app.viewer.session.recorder import NoRecorder, Recorder
from animat.app.viewer.worlds.heat_map import HeatMap
from animat.files.errors import InputError
from animat.interfaces.alarm import Alarm
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.stage import Observer

STRIDE_SECONDS = 0.003  # the longest that one call into the simulation should take
EARLY_STRIDE = 20  # steps. Strides grow with the run, so that its curves keep their early detail


class Replay:
    def __init__(self, simulation: Simulation, edits: Sequence[Edit] = (), heat_map: HeatMap | None = None):
        self.simulation, self.edits, self.heat_map = simulation, list(edits), heat_map
        self.first = self.furthest = simulation.steps
        self.made = 0  # so many of the edits have been made at the present step
        self.refusals: list[InputError] = []  # of edits that could not be made, and were dropped
        # These hear of a step each time that it is taken. The simulation's own observers and the recorder
        # write files, so they hear of it only once, and of nothing more if the past is changed.
        self.observers: list[Observer] = [heat_map] if heat_map else []
        self.recorder: Recorder = NoRecorder()
        self.past_changed = False
        self.keyframes: Keyframes | None = None
        self.cannot_go_back = "the rules are still being bred"  # why there are no keyframes
        self.begun, self._stride = False, 1
        self.begin()

    def begin(self) -> None:
        """Take the first keyframe and make the first edits, once any training before the run is over."""
        training = self.simulation.training
        if self.begun or (training and not training.finished):
            return
        self.begun = True
        try:
            self.keyframes = Keyframes(self._keyframe())
        except InputError as error:
            self.cannot_go_back = str(error)
        self._make_edits()

    def advance(self, most: float, alarm: Alarm | None = None) -> None:
        """Take at least one step and at most so many. Time, or an alarm, may stop it sooner."""
        simulation, began = self.simulation, time.perf_counter()
        now = simulation.steps
        new = now == self.furthest
        heard = new and not self.past_changed
        stops = (
            self.edits[self.made].step if self.made < len(self.edits) else math.inf,
            now + max(EARLY_STRIDE, now // 50) if new else self.furthest,
            now + self.recorder.steps_to_frame() if heard else math.inf,
        )
        steps = max(1, int(min(most, self._stride, min(stops) - now)))
        self._step(steps, [*self.observers, *(simulation.observers if heard else ())], alarm)
        seconds = max(time.perf_counter() - began, 1e-7)
        if steps == self._stride or seconds > STRIDE_SECONDS:
            self._stride = max(1, min(8 * steps, int(steps * STRIDE_SECONDS / seconds)))
        if new and self.keyframes and self.keyframes.due(seconds):
            self.keyframes.add(self._keyframe())
        self._make_edits()
        if heard:
            self.recorder.keep_up()

    def _step(self, steps: int, observers: list[Observer], alarm: Alarm | None) -> None:
        simulation, loop = self.simulation, self.simulation.loop
        its_observers, its_alarms = simulation.observers, loop.alarms

        def stop_if_ringing(first: int, last: int) -> None:
            simulation.stopped = bool(alarm and alarm.ringing)

        simulation.observers, simulation.stopped = observers, False  # the user may go on past a `stop` event
        if alarm:
            loop.alarms = (*its_alarms, alarm)
            observers.append(stop_if_ringing)
        try:
            simulation.step(steps)
        finally:
            simulation.observers, self.furthest = its_observers, max(self.furthest, simulation.steps)
            if alarm:
                loop.alarms, simulation.stopped = its_alarms, simulation.stopped and not alarm.ringing

    def seek(self, step: int, afresh: bool = False) -> None:
        """Go to any step from the first on. With `afresh`, always start from a keyframe."""
        simulation = self.simulation
        if afresh or step < simulation.steps:
            self._restore(self.require_keyframes().before(step))
        elif self.keyframes and (frame := self.keyframes.before(step)).step > simulation.steps:
            self._restore(frame)
        while simulation.steps < step:
            self.advance(step - simulation.steps)

    def require_keyframes(self) -> Keyframes:
        if not self.keyframes:
            raise InputError(f"this run cannot go back: {self.cannot_go_back}")
        return self.keyframes

    def rewrite(self, step: int, edits: Sequence[Edit]) -> None:
        """Take other edits, which differ only from this step on. Then `seek` afresh."""
        self.require_keyframes().drop_after(step)
        self.past_changed |= step < self.furthest
        self.edits, self.furthest = list(edits), min(self.furthest, step)

    def append(self, edits: Sequence[Edit]) -> None:
        """Make edits now, in a run that cannot go back."""
        self.edits += edits
        self._make_edits()

    def _make_edits(self) -> None:
        while self.made < len(self.edits) and (edit := self.edits[self.made]).step <= self.simulation.steps:
            aimed = self.edits[self.made : self.made + 1] = edit.aimed(self.simulation)
            try:
                for first in aimed[:1]:
                    self.simulation.do(first.action, **first.keys)
                    self.made += 1
            except InputError as error:
                self.refusals.append(error)
                del self.edits[self.made : self.made + len(aimed)]

    def _keyframe(self) -> Keyframe:
        visits = self.heat_map.visits if self.heat_map else np.zeros((0, 0))
        return Keyframe(self.simulation.snapshot(), visits)

    def _restore(self, frame: Keyframe) -> None:
        self.simulation.restore(frame.snapshot())
        if self.heat_map:
            self.heat_map.visits[:] = frame.visits()
        self.made = bisect.bisect_left(self.edits, frame.step, key=lambda edit: edit.step)
        self._make_edits()
