"""The report's tables: final figures, differences and failures."""

from collections.abc import Iterator, Mapping

from animat.app.estimates import UNITS, caveat, interval, median, span_title
from animat.app.report.learning import colour_of
from animat.app.report.markup import Content, note, swatch, table, tag
from animat.app.report.study import Study
from animat.scenarios.sweeps.bootstrap import Estimate
from animat.scenarios.sweeps.findings import SPANS, Column

MAX_ROWS = 200


def final_figures(study: Study) -> Iterator[Content]:
    findings = study.findings
    yield note(
        "Medians over seeds, with 95% bootstrap intervals. " * (not study.one_seed),
        UNITS,
        caveat(len(study.seeds)),
    )
    for span in filter(findings.metrics, SPANS):
        metrics = findings.metrics(span)
        rows = (
            [
                swatch(colour_of(n), series.label),
                f"{len(series.seeds):,}",
                *_cells(series.estimates, span, metrics),
            ]
            for n, series in enumerate(findings.series[:MAX_ROWS])
        )
        yield tag("h3", span_title(span, study.rooms))
        yield table(["", "runs", *metrics], rows, "figures")
    yield _rest(len(findings.series), "summary.csv")


def differences(study: Study) -> Iterator[Content]:
    findings = study.findings
    if not findings.differences:
        return
    yield note(
        "Each is taken seed by seed, so both sides met the same world. Bold: the interval leaves out 0."
    )
    for span in filter(findings.metrics, SPANS):
        shown = findings.differences[:MAX_ROWS]
        metrics = [name for name in findings.metrics(span) if any((span, name) in d.estimates for d in shown)]
        rows = (
            [
                [difference.series.label, tag("small", f"less {difference.against.label}")],
                *_cells(difference.estimates, span, metrics, signed=True),
            ]
            for difference in shown
        )
        yield tag("h3", span_title(span, study.rooms))
        yield table(["", *metrics], rows, "figures")
    yield _rest(len(findings.differences), "differences.csv")


def failures(study: Study) -> Iterator[Content]:
    findings = study.findings
    if findings.failures:
        rows = (
            [findings.variants[r.variant].label, str(r.seed), r.error] for r in findings.failures[:MAX_ROWS]
        )
        yield note("These runs are left out of every figure. The same command tries them again.")
        yield table(["variant", "seed", "cause"], rows, "failures")
        yield _rest(len(findings.failures), "runs.csv")


def _cells(
    estimates: Mapping[Column, Estimate], span: str, metrics: list[str], signed: bool = False
) -> Iterator[Content]:
    for metric in metrics:
        if found := estimates.get((span, metric)):
            weight = "b" if signed and found.excludes_zero else "span"
            yield [tag(weight, median(found, signed)), tag("small", interval(found, signed))]
        else:
            yield ""


def _rest(rows: int, file: str) -> Content:
    return note(f"{rows - MAX_ROWS:,} more rows are in {file}.") if rows > MAX_ROWS else None
