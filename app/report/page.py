"""Put a report together. It has no scripts, and loads nothing."""

import platform
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from animat.app.report.figures import differences, failures, final_figures
from animat.app.report.learning import learning, strengths
from animat.app.report.markup import Content, Markup, css, joined, note, tag
from animat.app.report.median_runs import median_runs
from animat.app.report.study import Study
from animat.app.viewer import theme
from animat.files.documents import as_typed, plain, to_yaml
from animat.files.reading import pinned
from animat.files.writing import write_text
from animat.scenarios.sweeps.findings import Findings
from animat.scenarios.sweeps.folder import REPORT
from animat.scenarios.sweeps.grid import Variant
from animat.scenarios.sweeps.portrait import Portraitist
from animat.scenarios.sweeps.record import record_of
from animat.scenarios.sweeps.sweeping import Sweep
from animat.scenarios.workers.version import product_version

_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<link rel="icon" href="data:,">'
)
_PALETTE = ("PAPER", "FLOOR", "RULED", "MUTED", "INK", "HARM")


def write_report(sweep: Sweep, path: Path | str | None = None) -> None:
    """By default it is `report.html` in the sweep's `out`, or else in the working folder."""
    seeds = sorted(set().union(*sweep.folder.offsets))
    with pinned(sweep.contents):
        study = Study(
            sweep.scenario, seeds, sweep.rooms, sweep.findings, sweep.folder.records, sweep.portraits()
        )
        write_text(Path(path or (sweep.out or Path()) / REPORT), _page(study))


def write_run_report(portraitist: Portraitist, path: Path | str) -> None:
    """A report on the simulation that has been watched."""
    scenario, records = portraitist.simulation.scenario, [record_of(portraitist.simulation)]
    findings = Findings([Variant(scenario.name, {}, scenario)], records)
    study = Study(scenario, [scenario.seed], 0, findings, lambda _: records, {0: portraitist.portrait()})
    write_text(Path(path), _page(study))


def _page(study: Study) -> str:
    sections = {
        "Failed runs": failures(study),
        "Strength of the written rules": strengths(study),
        "Learning": learning(study),
        "Final figures": final_figures(study),
        "Paired differences": differences(study),
        "Trails and rules" if study.one_seed else "The median runs": median_runs(study),
        "Scenario and versions": _provenance(study),
    }
    return document(f"{study.scenario.name}: Animat report", _header(study), sections)


def document(name: str, header: Content, sections: Mapping[str, Content]) -> str:
    """A whole page. Sections that turn out empty are left out."""
    filled = {title: content for title, parts in sections.items() if (content := joined(parts))}
    body = (tag("section", tag("h2", title), content) for title, content in filled.items())
    head = tag("head", _HEAD, tag("title", name), tag("style", _style()))
    page = tag("html", head, tag("body", tag("main", tag("header", header), body)), lang="en")
    return f"<!doctype html>\n{page}\n".encode(errors="replace").decode()


def _style() -> Markup:
    colours = "".join(f"--{name.lower()}:{css(getattr(theme, name))};" for name in _PALETTE)
    return Markup(f":root{{{colours}}}\n{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}")


def _header(study: Study) -> Iterator[Content]:
    scenario, variants = study.scenario, study.findings.variants
    yield tag("h1", scenario.name)
    yield tag("p", scenario.description, class_="lead") if scenario.description else None
    facts = {"seed" if study.one_seed else "seeds": _ranges(study.seeds)}
    facts |= {key: ", ".join(_values(variants, key)) for key in variants[0].varied}
    facts |= {key: as_typed(value) for key, value in variants[0].settings.items() if key not in facts}
    facts.setdefault("steps", f"{scenario.steps:,}")
    yield tag("dl", (tag("div", tag("dt", name), tag("dd", fact)) for name, fact in facts.items()))


def _values(variants: Sequence[Variant], key: str) -> list[str]:
    return list(dict.fromkeys(as_typed(variant.varied[key]) for variant in variants))


def _ranges(seeds: list[int]) -> str:
    stretches = ([seed for _, seed in run] for _, run in groupby(enumerate(seeds), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in stretches)


def _provenance(study: Study) -> Iterator[Content]:
    first = study.findings.variants[0]
    typed = plain(study.scenario.typed.document().data)
    whole = first.scenario.model_dump(mode="json", exclude={"seed", "seeds", "expect"})
    yield tag("pre", to_yaml(typed))
    yield tag("details", tag("summary", f"Every setting of {first.label}"), tag("pre", to_yaml(whole)))
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy"))
    yield note(f"Animat {product_version()}, on Python {platform.python_version()} with {libraries}.")
