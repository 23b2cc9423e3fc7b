"""Train rules that are fit to use, and give an honest account of them."""

import glob
import math
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from animat.files.errors import InputError
from animat.scenarios.evaluation import Evaluation
from animat.scenarios.interrupts import deferred_interrupt
from animat.scenarios.outputs import check_outputs, check_rule_outputs, rule_paths_of
from animat.scenarios.runs.episodes import TEST_SEEDS, Examiner
from animat.scenarios.runs.stage import Stage
from animat.scenarios.spec.attachments import world_files
from animat.scenarios.spec.held_out import courses_of
from animat.scenarios.spec.idle import refuse_idle
from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.training.account import Training, save
from animat.scenarios.training.lessons import Exam, Rules
from animat.scenarios.training.search import Search, checked
from animat.scenarios.training.syllabus import Syllabus
from animat.scenarios.workers.dispatch import Workers

ACCOUNT_WORLDS = 200
HURRIED_WORLDS = 50  # after Ctrl-C, or when the time is up

Progress = Callable[
    [str, int, int], None
]  # what is going on, and the share of the budget that is spent, out of 100


def train(
    scenario: Scenario,
    *,
    out: Path | str | None = None,
    seconds: float | None = None,
    courses: Iterable[Path | str] = (),
    jobs: int | None = None,
    dask: str | None = None,
    progress: Progress = lambda *_: None,
) -> Training:
    """Train from the scenario's seed. `courses` are further scenario files, folders of them, or patterns.

    After `seconds`, or on Ctrl-C, it gives the best rules so far. They are saved before they are tested.
    """
    if seconds is not None and not seconds > 0:
        raise InputError(f"should be more than 0, not {seconds}", "--seconds")
    deadline = time.monotonic() + (seconds or math.inf)
    refuse_idle(scenario)
    further = _on_courses(scenario, courses)
    syllabus = Syllabus(scenario, courses_of(further.world) if further else ())
    files = world_files(further) if further else []
    if out is not None:
        check_rule_outputs(scenario, paths := rule_paths_of(scenario, Path(out)))
        check_outputs(paths.values(), *files)
    for built in filter(None, (scenario, further)):  # so that a mistake is reported once, in its place
        stage = Stage(built)
        stage.mark()  # It compiles the reset here, and not in each worker.
        stage.world.close()

    def give_up() -> bool:
        return interrupt.is_set() or (search.stopgap is not None and time.monotonic() > deadline)

    def show() -> None:
        progress(search.standing(), round(100 * min(search.work / search.budget, 1)), 100)

    with deferred_interrupt() as interrupt:
        with closing(Workers(scenario, jobs, dask, files)) as workers:
            search = Search(syllabus, workers, give_up, show)
            ending = search.run()
        if not (best := search.best or search.stopgap):
            raise KeyboardInterrupt
        if out is not None:
            save(scenario, best.taught.rules, Path(out))
    progress("Testing the best rules", 100, 100)
    with closing(Workers(scenario, jobs, dask)) as workers:
        own, control = _account(
            search, best.taught.rules, workers, ACCOUNT_WORLDS if ending else HURRIED_WORLDS
        )
    return Training(
        learned=best.taught.rules,
        evaluation=own,
        control=control,
        control_kind=search.control,
        further=tuple(best.taught.further),
        runs=search.runs,
        steps=search.steps,
        ending=ending or ("it was interrupted" if interrupt.is_set() else "its time was up"),
        interrupted=interrupt.is_set(),
        found=search.found or not (scenario.has_goal or syllabus.has_chores),
    )


def _account(search: Search, rules: Rules, workers: Workers, count: int) -> list[Evaluation]:
    """The rules and the control, in the worlds that `animat evaluate` would use."""
    syllabus = search.syllabus
    worlds = syllabus.worlds(count // (1 + syllabus.has_chores), syllabus.test_courses)
    exams = [
        Exam(worlds, TEST_SEEDS, {}, rules),
        Exam(worlds, TEST_SEEDS, syllabus.control_keys(search.control), search.rules_for(None)),
    ]
    answers = dict(workers.run(exams, lambda: False))
    return [
        Evaluation(Examiner(revise(search.scenario, exam.keys), worlds), checked(answers[number]))
        for number, exam in enumerate(exams)
    ]


def _on_courses(scenario: Scenario, given: Iterable[Path | str]) -> Scenario | None:
    paths = map(Path, [given] if isinstance(given, str | Path) else given)
    patterns = [f"{glob.escape(str(path))}/*.yaml" if path.is_dir() else str(path) for path in paths]
    try:
        return revise(scenario, {"world.courses": patterns}) if patterns else None
    except InputError as error:
        raise InputError(str(error).removeprefix("--set: world.courses: "), "--courses") from None
