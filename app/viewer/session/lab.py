"""What is in the window: one run or two side by side, the changes made to them, and what the user is told."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from animat.app.viewer.session.dialogue import Dialogue
from animat.app.viewer.session.edit import Edit
from animat.app.viewer.session.saving import keep_rules, keep_scenario
from animat.app.viewer.session.session import Session
from animat.app.viewer.waiting import started
from animat.files.errors import InputError
from animat.files.errors import notice as tell
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import parse_assignments, revise

MOST_UNDONE = 200

Result = TypeVar("Result")
Ending = Literal["quit", "restart", "next seed"] | Path  # or a scenario to open


@dataclass(frozen=True)
class _Version:
    """Each run's edits, and the step from which they differ from those that came next."""

    step: int
    edits: Mapping[Session, Sequence[Edit]]


class Lab(Dialogue):
    def __init__(self, session: Session, preview: bool = False) -> None:
        super().__init__()
        self.preview = preview  # it shows a champion while breeding goes on, and not the run itself
        self.sessions = [session]  # the first is the one whose files are written
        self.session = session  # the one being inspected
        self.other_settings: dict[str, Any] = {}  # in which the second run differs
        self.ending: Ending | None = None
        self.helping = self.browsing = self.shows_bus = self.shows_map = False
        self.shows_bits = session.simulation.scenario.world.kind == "multiplexer"  # its rules are clearer so
        self.stop = 0  # of the scenario's tour
        self.tab = ""
        self._job: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._dropped = False  # the latest change dropped some that were made at later steps
        self._undone: list[_Version] = []
        self._done: list[_Version] = []

    @property
    def steps(self) -> int:
        return self.session.simulation.steps

    @property
    def others(self) -> list[Session]:
        return [session for session in self.sessions if session is not self.session]

    def confirm(self, notice: str = "") -> None:
        """Say what the latest change did, without hiding that it dropped others."""
        dropped = " The changes made at later steps are dropped. Undo brings them back."
        self.say(notice + dropped * self._dropped)

    def in_background(self, notice: str, work: Callable[[], Result], done: Callable[[Result], None]) -> None:
        """Do slow work that leaves the runs alone. The window goes on, and can be closed meanwhile."""
        self._job = self._job or (started(work), done)
        self.say(notice)
        self.notice_until = math.inf

    def finish_background(self) -> bool:
        """Hand over the work's result, if it is ready."""
        if not (self._job and self._job[0].done()):
            return False
        (future, done), self._job, self.notice = self._job, None, ""
        done(future.result())
        return True

    def toggle(self, switch: Literal["shows_bits", "shows_bus", "shows_map", "browsing"]) -> None:
        setattr(self, switch, not getattr(self, switch))

    def inspect(self, session: Session) -> None:
        """Turn to the other run. It has only been following, so its step has no record yet."""
        if session is not self.session and session.simulation.steps == self.steps:
            self.session = session
            if session.replay.keyframes:
                session.seek(self.steps)

    def end(self, how: Ending) -> None:
        """A restart keeps the edits. Any other ending first asks about those that are not saved."""
        kept = how in ("restart", "next seed") or self.preview  # a preview's edits pass to the run itself
        self._leave([] if kept else self.unsaved, lambda: setattr(self, "ending", how))

    # Saving

    @property
    def unsaved(self) -> list[Session]:
        """The runs whose edits would be lost. The second counts only if it has some of its own."""
        first = self.sessions[0]
        own = [s for s in self.sessions[1:] if any(edit not in first.replay.edits for edit in s.replay.edits)]
        return [session for session in (first, *own) if session.unsaved and session.replay.edits]

    def _leave(self, unsaved: Sequence[Session], leave: Callable[[], None]) -> None:
        def answer(choice: str) -> None:
            for session in unsaved:
                if choice == "yes":
                    self.rescue(session)
                session.unsaved = False
            leave()

        if unsaved:
            self.ask("Your changes are not saved. Save them as a scenario first?", None, answer)
        else:
            leave()

    def rescue(self, session: Session) -> None:
        """Save a run that is about to close. The window may close too, so the terminal is also told."""
        path = keep_scenario(session)[0]
        self.say(f"Saved {path}.")
        tell("your changes are saved here", path)

    def save_scenario(self) -> None:
        self.require_run()
        path, proof = keep_scenario(self.session)
        self.say(f"Saved {path}. {proof}")

    def save_rules(self) -> None:
        paths = ", ".join(map(str, keep_rules(self.session)))
        self.say(f"Saved {paths}. Edit it, and press U to load it again.")

    def require_run(self) -> None:
        if self.preview:
            raise InputError("the run itself begins when breeding is over")

    def close(self) -> None:
        for session in self.sessions:
            session.simulation.world.close()

    # Two runs side by side

    def compare(self, settings: Mapping[str, Any], edits: Sequence[Edit] | None = None) -> None:
        """Put a second run beside the first: the same scenario, seed and edits, but with other settings."""
        first = self.sessions[0]
        scenario = revise(first.simulation.scenario, settings)
        brief = [
            (key.rpartition(".")[2] if len(settings) > 1 else key, value) for key, value in settings.items()
        ]
        label = ", ".join(f"{key}={value}" for key, value in brief) or "a copy"
        if edits is None:
            edits = [edit for edit in first.replay.edits if not (settings and edit.about_controller)]
        second = Session(Simulation(scenario), edits, f"B: {label}")
        second.simulation.scenario = scenario.model_copy(update={"steps": first.simulation.scenario.steps})
        second.picture.first_colour = len(first.simulation.agents) % 5 or 1
        first.label, self.other_settings = "A: as given", dict(settings)
        self.sessions, self.session = [first, second], first

    def keep_beside(self, settings: Mapping[str, Any]) -> None:
        """Have a second run with these settings or, if there are none, only the first."""
        if settings != self.other_settings:
            if any(session is not self.sessions[0] for session in self.unsaved):
                raise InputError("the second run has changes that are not saved; V closes it")
            self._close_second()
            if settings:
                self.compare(settings)

    def _close_second(self) -> None:
        self.inspect(self.sessions[0])
        self.sessions, self.session, self.other_settings = self.sessions[:1], self.sessions[0], {}

    def toggle_comparison(self) -> None:
        """Ask for a second run's settings or, if there is one, close it."""
        if len(self.sessions) > 1:
            return self._leave([s for s in self.unsaved if s is self.sessions[1]], self._close_second)
        self.require_run()
        title = "Compare with (key=value; another; or nothing, for a copy)"
        self.ask(
            title, "", lambda typed: self.compare(parse_assignments(filter(str.strip, typed.split(";")), "B"))
        )

    def follow(self, deadline: float) -> bool:
        """Bring the other run to the inspected one's step. False if the time ran out first."""
        for other in self.others:
            simulation, replay = other.simulation, other.replay
            if simulation.steps > self.steps or self.steps <= replay.furthest > simulation.steps:
                replay.seek(self.steps)
            while not replay.begun or (simulation.steps < self.steps and not simulation.stopped):
                if replay.begun:
                    replay.advance(self.steps - simulation.steps)
                else:
                    simulation.train()
                    replay.begin()
                if time.perf_counter() > deadline and simulation.steps < self.steps:
                    return False
        return True

    # Changing things

    def edit_world(self, *edits: Edit) -> None:
        """Change the world of every run."""
        self._edit(self.sessions, edits)

    def edit_robot(
        self, label: str, action: str, /, *, switched: str = "", about: str = "", **keys: Any
    ) -> None:
        """Change the inspected robot."""
        named = {"robot": self.session.agent.name} if len(self.session.simulation.agents) > 1 else {}
        self._edit([self.session], [Edit(action, named | keys, label, switched=switched, about=about)])

    def pay(self, sign: int) -> None:
        """Add or take away the largest of the robot's own rewards, so that it counts whatever their scale."""
        figures = self.session.member.robot.reward.model_dump().values()
        amount = max((abs(figure) for figure in figures if type(figure) in (int, float)), default=0) or 1
        self.edit_robot("reward" if sign > 0 else "punish", "reward", amount=sign * amount)
        self.confirm(f"The next step's reward gets {self.session.agent.bonus:+g}.")

    def toggle_frozen(self) -> None:
        action = "unfreeze" if self.session.agent.controller.frozen else "freeze"
        self.edit_robot(action, action)
        self.confirm("Learning is frozen." if action == "freeze" else "Learning goes on.")

    def _edit(self, sessions: Sequence[Session], edits: Sequence[Edit]) -> None:
        if any(session.simulation.steps != self.steps or not session.replay.begun for session in sessions):
            raise InputError("the second run is not at the same step as the first")
        before, replay = self._version(self.steps), self.session.replay
        later = len(replay.edits) - replay.made
        edits = [replace(edit, step=self.steps) for edit in edits]
        for number, session in enumerate(sessions):
            try:
                session.edit(edits)
            except InputError:
                if number and session.replay.keyframes:
                    self._take(before)
                raise
        self._done, self._undone = [*self._done[-MOST_UNDONE:], before], []
        self._dropped = later > 0
        if self._dropped:
            self.confirm()

    @property
    def can_undo(self) -> bool:
        return bool(self._done and self.session.replay.keyframes)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        """Go back to the step of the latest change, without it."""
        self._swap(self._done, self._undone, "undo")

    def redo(self) -> None:
        self._swap(self._undone, self._done, "redo")

    def _swap(self, source: list[_Version], target: list[_Version], verb: str) -> None:
        if not source:
            return self.say(f"There is nothing to {verb}.")
        present = self._version(source[-1].step)
        self._take(source[-1])
        source.pop()
        target.append(present)
        self.say(f"{verb.capitalize()}ne, at step {self.steps:,}.")

    def _version(self, step: int) -> _Version:
        return _Version(step, {session: tuple(session.replay.edits) for session in self.sessions})

    def _take(self, version: _Version) -> None:
        for session in self.sessions:
            earlier = [edit for edit in session.replay.edits if edit.step < version.step]
            session.rewrite(version.step, version.edits.get(session, earlier))
