"""Which of a scenario's events are due, and which have fired."""

import heapq
from collections.abc import Sequence

from animat.interfaces.alarm import Alarm
from animat.interfaces.loop import Loop
from animat.interfaces.metrics import Metric
from animat.scenarios.spec.events import Event, When

NEVER = 2**62
MAX_LISTED = 10_000  # firings of one event, so that memory stays flat


class Timeline:
    def __init__(self, events: Sequence[Event], loop: Loop, metrics: dict[str, Metric]) -> None:
        self.events = events
        self.alarms = {n: _alarms(event.when, loop, metrics) for n, event in enumerate(events) if event.when}
        loop.alarms = tuple(alarm for alarms in self.alarms.values() for alarm in alarms)
        self.fired: list[tuple[int, int]] = []  # (step, event)
        self.firings = [0] * len(events)
        self.wind(-1)

    def wind(self, now: int) -> None:
        """Queue the timed events that come after a step."""
        self._queue = [(_next_time(event, now), number) for number, event in enumerate(self.events)]
        self._queue.append((NEVER, -1))
        heapq.heapify(self._queue)

    def restore(self, now: int, fired: Sequence[tuple[int, int]], firings: Sequence[int]) -> None:
        if len(firings) != len(self.events) or not all(0 <= event < len(firings) for _, event in fired):
            raise ValueError("its events are not this scenario's")
        self.fired, self.firings = list(fired), list(firings)
        self.wind(now)

    def next_step(self) -> int:
        """The next step at which a timed event is due."""
        return self._queue[0][0]

    def fire(self, now: int) -> list[int]:
        """The events due at this step, in the order written. Call it at most once a step."""
        due = [number for number in self.alarms if self._rang(number)]
        while self.next_step() <= now:
            due.append(number := self._queue[0][1])
            heapq.heapreplace(self._queue, (_next_time(self.events[number], now), number))
        due.sort()
        for number in due:
            self.firings[number] += 1
            if self.firings[number] <= MAX_LISTED:
                self.fired.append((now, number))
        return due

    def _rang(self, number: int) -> bool:
        when = self.events[number].when
        if when is None or not any(alarm.ringing for alarm in self.alarms[number]):
            return False
        for alarm in self.alarms[number]:
            alarm.armed, alarm.ringing = when.repeat, False
        return True


def _next_time(event: Event, now: int) -> int:
    first = event.every if event.at is None else event.at
    if first is None or (first <= now and not event.every):
        return NEVER
    return first if first > now or not event.every else now + event.every - (now - first) % event.every


def _alarms(when: When, loop: Loop, metrics: dict[str, Metric]) -> list[Alarm]:
    column = loop.world.counters.index
    alarms = []
    for robot, agent in enumerate(loop.agents):
        if when.robot not in (None, agent.name):
            continue
        if when.metric is None:
            alarm = Alarm(robot, column(f"entered:{when.enters}"), last=1)
        else:
            metric = metrics[when.metric]
            over = column(metric.over) if metric.over else -1
            alarm = Alarm(robot, column(metric.counter or metric.name), over, when.last)
            alarm.sign, alarm.threshold = (-1, when.below) if when.below is not None else (1, when.above or 0)
        alarms.append(alarm)
    return alarms
