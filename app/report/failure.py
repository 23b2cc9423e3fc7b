"""A page for each failed expectation, which shows what its worst seed did."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from animat.app.report.charts import bounded_chart
from animat.app.report.clip import AFTER, BEFORE, Step, clip, take_steps
from animat.app.report.markup import Content, note, table, tag
from animat.app.report.page import document
from animat.app.report.trails import KEYS, pictures
from animat.files.errors import InputError, notice
from animat.files.shell import short_path
from animat.files.writing import make_folder, write_text
from animat.interfaces.metrics import WINDOW
from animat.scenarios.evaluation import trained
from animat.scenarios.outputs import check_outputs, rule_files_for, save_rules
from animat.scenarios.replay import replay
from animat.scenarios.runs.episodes import Episode, Examiner
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.expectations import Expectation
from animat.scenarios.spec.names import is_sum
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.sweeps.portrait import scene_of
from animat.scenarios.testing.measuring import read_held_out
from animat.scenarios.testing.postmortem import Moment, Postmortem
from animat.scenarios.testing.suite import Report, Trial
from animat.scenarios.testing.verdicts import Verdict

TABLED_STEPS = 6
MAX_NAME = 120


def with_pages(trial: Trial, report: Report, folder: Path, *inputs: Scenario | Path) -> Report:
    """Write the pages, and give the report with their paths. A page that fails never hides a verdict."""
    verdicts = []
    for verdict in report.verdicts:
        if verdict.expectation is not None and not verdict.passed:
            path = folder / f"{_stem(trial.source)}-{verdict.expectation}.html"
            try:
                verdict = _write_page(trial, verdict, path, [*trial.variants.values(), *inputs])
            except InputError as error:
                notice(f"no page shows this failure: {error}", trial.source)
        verdicts.append(verdict)
    return dataclasses.replace(report, verdicts=tuple(verdicts))


def _stem(source: str) -> str:
    """A name from the whole path, so that files of one name in two folders each keep their pages."""
    near = short_path(Path(source))
    name = ".".join(part for part in near.parts if part not in ("..", near.anchor))
    return re.sub(r"[^\w.-]", "_", name.removesuffix(".yaml")).lstrip(".-")[-MAX_NAME:]


def _write_page(trial: Trial, verdict: Verdict, path: Path, inputs: list[Scenario | Path]) -> Verdict:
    seed, fault = next(iter(verdict.faults.items()))
    scenario = trial.scenario.with_seed(seed)
    expectation = scenario.expect[verdict.expectation or 0]
    rules = path.with_suffix(".rules")
    rule_files = rule_files_for(scenario, rules).values() if expectation.held_out else ()
    make_folder(path.parent)
    check_outputs([path, *map(Path, rule_files)], *inputs)
    if expectation.held_out:
        postmortem, curve = _held_out(scenario, expectation, verdict, rules)
    else:
        postmortem = Postmortem(scenario, verdict.robot, expectation.span(scenario.steps))
        curve = _curve(postmortem, expectation, verdict.limits)
    moment = postmortem.first_bad_moment(expectation, {} if expectation.held_out else verdict.limits)
    command = replay(postmortem.scenario, "watch", "--from", moment.step)
    facts = {"expected": verdict.expected, "measured": verdict.measured, f"the worst seed, {seed}": fault}
    header = [
        tag("h1", f"{scenario.name} failed"),
        tag("p", verdict.subject, class_="lead"),
        tag("dl", (tag("div", tag("dt", name), tag("dd", fact)) for name, fact in facts.items())),
        tag("pre", command, class_="command"),
    ]
    trail, steps = _revisit(postmortem, moment)
    postmortem.simulation.world.close()
    explored = postmortem.simulation.agents[postmortem.robot].trail.explored[(moment.step - 1) % WINDOW]
    sections = {
        "The run": tag("div", curve, trail, class_="pair"),
        f"Step {moment.step:,}: {moment.meaning}{', while exploring' * bool(explored)}": _close_look(
            steps, moment
        ),
    }
    write_text(path, document(f"{scenario.name}: {verdict.subject}", header, sections))
    return dataclasses.replace(verdict, page=str(path), replays=(command,))


def _curve(postmortem: Postmortem, expectation: Expectation, limits: Mapping[str, float]) -> Content:
    """The bounded metric, in the bound's own units. Without one, the world's first metric."""
    metrics, span = postmortem.scenario.metrics, expectation.span(postmortem.scenario.steps)
    name = f"entered:{expectation.reaches}" if expectation.reaches else expectation.metric
    metric, per = metrics[name or next(iter(metrics))], expectation.per or span[1] - span[0]
    stride = postmortem.stride_of(metric)
    scaled = f", scaled to {per:,}" * (is_sum(metric) and per != stride)
    caption = f"Over each {stride:,} steps{scaled}. The shaded span is what counts."
    chart = bounded_chart(postmortem.curve(metric, per), limits, span, "steps")
    return tag("figure", tag("figcaption", tag("b", metric.name), tag("span", caption)), chart)


def _held_out(
    scenario: Scenario, expectation: Expectation, verdict: Verdict, rules: Path
) -> tuple[Postmortem, Content]:
    """Train again, save the rules beside the page, and look into their worst episode."""
    assert expectation.held_out
    simulation, examiner = Simulation(scenario), Examiner(scenario, expectation.held_out)
    with closing(simulation.world):
        simulation.step(scenario.steps)
    if loading := rule_files_for(scenario, rules):
        save_rules(simulation, rules)
    robot = simulation.agent(verdict.robot).name
    episodes = [episode for episode in examiner.run(trained(simulation)) if episode.robot == robot]

    def value(some: list[Episode]) -> float | None:
        reading = read_held_out(scenario, expectation, some, robot)
        return None if isinstance(reading, str) else reading

    sign = -1 if verdict.limits.keys() <= {"below", "at_most"} else 1
    worst = min(episodes, key=lambda episode: (sign * (value([episode]) or 0), episode.success))
    counts = {*range(1, len(episodes), 1 + len(episodes) // 200), len(episodes)}
    so_far = {count: found for count in sorted(counts) if (found := value(episodes[:count])) is not None}
    where = worst.course.name if worst.course else f"the world of seed {worst.seed}"
    caption = f"Over the held-out episodes so far. The worst, shown here, is {where}."
    chart = bounded_chart(so_far, verdict.limits, (0, len(episodes)), "episodes")
    figure = tag("figure", tag("figcaption", tag("b", str(expectation.metric)), tag("span", caption)), chart)
    shown = examiner.scenario_of(worst, loading)
    return Postmortem(shown, robot, (0, worst.steps)), figure


def _revisit(postmortem: Postmortem, moment: Moment) -> tuple[Content, list[Step]]:
    """The trail that led to the moment, and the steps around it."""
    simulation = postmortem.go_to(max(0, moment.step - BEFORE))
    steps = take_steps(simulation, postmortem.robot, moment.step - 1)
    scene = scene_of(simulation, simulation.steps - WINDOW + 1)  # now, as the moment may end the episode
    steps += take_steps(simulation, postmortem.robot, moment.step)
    for robot, trail in enumerate(scene.trails):
        trail += simulation.recent(robot, scene.last, simulation.steps).round(3).tolist()
    steps += take_steps(simulation, postmortem.robot, min(moment.step + AFTER, postmortem.scenario.steps))
    key = KEYS.get(simulation.scenario.world.kind)
    caption = tag("figcaption", tag("b", f"Steps {scene.first:,} to {moment.step:,}"), tag("span", key))
    return [tag("figure", caption, picture) for picture in pictures(simulation.scenario, [scene])], steps


def _close_look(steps: list[Step], moment: Moment) -> Iterator[Content]:
    if not steps:
        yield note("The run stopped before its first step.")
        return
    yield clip(steps, moment.step, f"Steps {steps[0].number:,} to {steps[-1].number:,}")
    rows = (
        [
            f"{step.number:,}",
            ([tag("code", bits), tag("span", words)] for bits, words in step.senses),
            [
                tag("b", step.why),
                *(tag("span", rule) for rule in step.rules),
                tag("small", f"and {step.others} more" * bool(step.others)),
            ],
            [tag("b", step.command), tag("span", step.outcome)],
        ]
        for step in steps
        if 0 <= moment.step - step.number < TABLED_STEPS
    )
    yield table(["step", "it sensed", "why, and the rules that acted", "it did"], rows, "steps")
