"""A sweep as tidy CSV: one header, one observation a row, and nothing that depends on the workers."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from animat.files.writing import spreadsheet_text, whole
from animat.interfaces.metrics import WINDOW
from animat.scenarios.sweeps.bootstrap import Estimate
from animat.scenarios.sweeps.findings import SPANS, Findings
from animat.scenarios.sweeps.folder import TABLES, Folder
from animat.scenarios.sweeps.grid import Variant

Row = Sequence[Any]
ESTIMATE = [field.name for field in fields(Estimate)]


def write_tables(folder: Folder, findings: Findings) -> None:
    tables = _runs(folder, findings), _windows(folder, findings), _summary(findings)
    for name, rows in zip(TABLES, (*tables, _differences(findings))):
        _write(folder.path / name, rows)


def _write(path: Path, rows: Iterable[Row]) -> None:
    with whole(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(rows)


def _heading(findings: Findings) -> list[str]:
    return ["variant", *map(spreadsheet_text, findings.variants[0].varied)]


def _naming(variant: Variant) -> list[Any]:
    return [spreadsheet_text(variant.label), *map(_cell, variant.varied.values())]


def _cell(value: Any) -> str:
    return spreadsheet_text(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _metrics(findings: Findings) -> list[str]:
    return list(dict.fromkeys(metric for series in findings.series for _, metric in series.columns))


def _runs(folder: Folder, findings: Findings) -> Iterator[Row]:
    known = {name: metric for v in findings.variants for name, metric in v.scenario.metrics.items()}
    metrics, spans = _metrics(findings), SPANS if folder.identity["evaluate"] else SPANS[:1]
    totals = [name for name in metrics if not known[name].windowed and name != "rules"]
    figures = [*(f"{span}_{name}" for span in spans for name in metrics), *(f"total_{n}" for n in totals)]
    figures = ["steps_taken", "training_steps", *figures]
    yield [*_heading(findings), "seed", "agent", *figures, "digest", "error", "replay"]
    for number, variant in enumerate(findings.variants):
        naming = _naming(variant)
        for record in folder.records(number):
            start, replay = [*naming, record.seed], variant.replay(record.seed)
            if not (result := record.result):
                yield [*start, *[None] * (len(figures) + 2), spreadsheet_text(record.error or ""), replay]
                continue
            for robot, agent in enumerate(result.agents):
                cells: list[Any] = [spreadsheet_text(agent.name), result.steps, result.training_steps]
                cells += [getattr(record, span)[robot].get(name) for span in spans for name in metrics]
                yield [*start, *cells, *map(agent.totals.get, totals), result.digest, None, replay]


def _windows(folder: Folder, findings: Findings) -> Iterator[Row]:
    metrics = _metrics(findings)
    yield [*_heading(findings), "seed", "agent", "step", *metrics]
    for number, variant in enumerate(findings.variants):
        naming = _naming(variant)
        for record in folder.records(number):
            for agent in record.result.agents if record.result else ():
                start = [*naming, record.seed, spreadsheet_text(agent.name)]
                for window, figures in enumerate(agent.windows, 1):
                    yield [*start, window * WINDOW, *map(figures.get, metrics)]


def _summary(findings: Findings) -> Iterator[Row]:
    yield [*_heading(findings), "agent", "span", "metric", *ESTIMATE]
    for series in findings.series:
        start = [*_naming(findings.variants[series.variant]), spreadsheet_text(series.name)]
        yield from ([*start, *column, *astuple(found)] for column, found in series.estimates.items())


def _differences(findings: Findings) -> Iterator[Row]:
    yield ["variant", "agent", "against_variant", "against_agent", "span", "metric", *ESTIMATE]
    for difference in findings.differences:
        pair = difference.series, difference.against
        start = [
            spreadsheet_text(text) for s in pair for text in (findings.variants[s.variant].label, s.name)
        ]
        yield from ([*start, *column, *astuple(found)] for column, found in difference.estimates.items())
