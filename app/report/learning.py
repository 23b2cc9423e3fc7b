"""The report's learning curves."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from animat.app.report.charts import COLOURS, chart, lines_chart, shades
from animat.app.report.markup import Content, note, swatch, tag
from animat.app.report.study import Study
from animat.files.documents import as_typed
from animat.scenarios.spec.events import Event
from animat.scenarios.sweeps.curves import MAX_RUNS, Course
from animat.scenarios.sweeps.findings import Series

MAX_SERIES = 4 * len(COLOURS)
MAX_EVENTS = 20


def colour_of(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def learning(study: Study) -> Iterator[Content]:
    """One set of charts for as many series as there are colours."""
    shown = study.findings.series[:MAX_SERIES]
    courses = {
        variant: Course(list(robots), study.records(variant))
        for variant, robots in groupby(shown, key=lambda series: series.variant)
    }
    if not any(course.windows for course in courses.values()):
        yield note("A curve needs a run of 1,000 steps or more.")
        return
    spread = " Lines are medians over seeds, and bands hold the middle half." * (not study.one_seed)
    sample = f" They are drawn from the first {MAX_RUNS:,} seeds." * (len(study.seeds) > MAX_RUNS)
    yield note(f"Figures for each window of 1,000 steps.{spread}{sample}")
    members = (member for variant in study.findings.variants for member in variant.scenario.members.values())
    if any(member.controller.kind == "pittsburgh" for member in members):
        yield note("Pittsburgh evolution comes before step 0, so its curve is that of the finished champion.")
    for first in range(0, len(shown), len(COLOURS)):
        yield _charts(study, shown[first : first + len(COLOURS)], courses)
    if hidden := len(study.findings.series) - len(shown):
        yield note(f"{hidden:,} more curves are left out.")


def strengths(study: Study) -> Iterator[Content]:
    """How each rule of a short rule file fared, in one run of each variant."""
    for number, portrait in study.portraits.items():
        if portrait.strengths:
            colours = shades(len(portrait.strengths))
            legend = (swatch(colour, f"rule {rule}") for colour, rule in zip(colours, portrait.strengths))
            yield note(f"{study.findings.variants[number].label}, seed {portrait.seed}, in the file's order.")
            yield tag("p", legend, class_="legend")
            yield tag("figure", lines_chart(dict(zip(colours, portrait.strengths.values()))))


def _charts(study: Study, group: Sequence[Series], courses: dict[int, Course]) -> Iterator[Content]:
    if len(study.findings.series) > 1:
        yield tag("p", (swatch(colour, s.label) for colour, s in zip(COLOURS, group)), class_="legend")
    events = _events(study, {series.variant: courses[series.variant] for series in group})
    labels: dict[int, list[str]] = {}
    for number, steps in enumerate(events.values(), 1):
        for step in sorted(steps):
            labels.setdefault(step, []).append(str(number))
    marks = {step: ",".join(numbers) for step, numbers in labels.items()}
    metrics = {n: m for s in group for n, m in study.findings.variants[s.variant].scenario.metrics.items()}
    figures = []
    for name, metric in metrics.items():
        curves = {
            c: curve for c, s in zip(COLOURS, group) if (curve := courses[s.variant].curve(s.robot, name))
        }
        if curves:
            caption = tag("figcaption", tag("b", name), tag("span", metric.description))
            figures.append(tag("figure", caption, chart(curves, marks)))
    yield tag("div", figures, class_="charts")
    if events:
        items = (tag("li", tag("code", words), f" at {_steps(steps)}") for words, steps in events.items())
        yield note("Events, marked by dashed lines. One that waits for a condition is at its median step.")
        yield tag("ol", items, class_="events")


def _events(study: Study, courses: dict[int, Course]) -> dict[str, set[int]]:
    """Where each event is marked, by its words."""
    events: dict[str, set[int]] = {}
    for variant, course in courses.items():
        for mark in course.marks():
            words = _words(study.findings.variants[variant].scenario.events[mark.event])
            events.setdefault(words, set()).update(mark.steps)
    return dict(list(events.items())[:MAX_EVENTS])


def _words(event: Event) -> str:
    keys = event.model_dump(mode="json", exclude_defaults=True, exclude={"kind", "at", "optional"})
    return f"{event.kind} {as_typed(keys)}" if keys else event.kind


def _steps(steps: set[int]) -> str:
    listed = "; ".join(f"{step:,}" for step in sorted(steps)[:5])
    return f"step{'s' * (len(steps) > 1)} {listed}{' and on' * (len(steps) > 5)}"
