"""The report's close look at one run of each variant: its trails and its rules."""

from collections.abc import Iterator

from animat.app.report.markup import Content, css, note, swatch, table, tag
from animat.app.report.study import Study
from animat.app.report.trails import KEYS, pictures
from animat.app.rule_table import leaders_by_action
from animat.app.viewer.theme import robot_colour
from animat.cfs.rulefile import parse_rules
from animat.scenarios.sweeps.grid import Variant
from animat.scenarios.sweeps.portrait import MAX_TRAILS, Portrait

LEADING_RULES = 9


def median_runs(study: Study) -> Iterator[Content]:
    variants = study.findings.variants
    kinds = dict.fromkeys(variants[number].scenario.world.kind for number in study.portraits)
    if study.portraits:
        choice = ["The middle run of each variant, by its first metric."] * (not study.one_seed)
        yield note(" ".join([*choice, *(KEYS[kind] for kind in kinds if kind in KEYS)]))
    for number, portrait in study.portraits.items():
        variant = variants[number]
        heading = tag("h3", f"{variant.label}, seed {portrait.seed}")
        yield tag(
            "article",
            heading,
            _trails(variant, portrait),
            _rules(variant, portrait),
            _replay(variant, portrait),
        )
    if study.portraits and (hidden := len(variants) - len(study.portraits)):
        yield note(f"{hidden:,} more variants are not shown.")


def _replay(variant: Variant, portrait: Portrait) -> Content:
    return tag("pre", variant.replay(portrait.seed))


def _trails(variant: Variant, portrait: Portrait) -> Iterator[Content]:
    names = list(variant.scenario.members)[:MAX_TRAILS]
    if len(names) > 1:
        yield tag("p", (swatch(css(robot_colour(n)), name) for n, name in enumerate(names)), class_="legend")
    figures = [
        tag("figure", tag("figcaption", f"Steps {scene.first:,} to {scene.last:,}"), picture)
        for scene, picture in zip(portrait.scenes, pictures(variant.scenario, portrait.scenes))
    ]
    if figures:
        yield tag("div", figures, class_="trails")


def _rules(variant: Variant, portrait: Portrait) -> Iterator[Content]:
    for name, text in portrait.rules.items():
        file = parse_rules(text)
        leading = leaders_by_action(file, LEADING_RULES)
        whose = f" of {name}" if variant.scenario.robots else ""
        heading = f"Leading rules{whose}: {len(leading.rows)} of {len(file.rules):,}"
        rows = ([[row.sentence, tag("code", row.cells[0])], *row.cells[1:]] for row in leading.rows)
        yield table([heading, *leading.columns[1:]], rows, "rules")
