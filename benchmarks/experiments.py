"""Run the sweeps behind docs/experiments.md, and print their commands and tables.

python benchmarks/experiments.py [recipe] [accuracy] [pittsburgh] [--write]
"""

import argparse
import shlex
from pathlib import Path

from learning import ABLATIONS
from matplotlib import rcParams
from matplotlib.figure import Figure

from animat.app.estimates import interval, median
from animat.app.report.charts import COLOURS, draw_curves
from animat.files.documents import as_typed
from animat.scenarios import load, sweep
from animat.scenarios.sweeps.curves import Course

PAGE = Path(__file__).parents[1] / "docs" / "experiments.md"
MOTION = ("collisions", "forward", "cells")

RECIPES = {
    "the defaults": {"kind": "holland"},
    **{as_typed(keys)[1:-1]: {"holland": keys} for keys in ABLATIONS},
    "kind: random": {"kind": "random"},
    "kind: reflex": {"kind": "reflex"},
}
TASKS = {  # the scenario, what is set, and the metric that is drawn
    "6-multiplexer": ("multiplexer", {}, "accuracy"),
    "20-multiplexer": ("multiplexer", {"world.bits": 20, "steps": 120_000}, "accuracy"),
    "maze": ("xcs-maze", {}, "steps_to_food"),
    "avoid": ("avoid", {}, "collisions"),
}
LEARNERS = {"holland": "Holland: strength", "xcs": "XCS: accuracy"}


def swept(commands, source, runs, vary, rooms=0, settings=None):
    """Run a sweep, and add the command that does the same to a list."""
    words = [f"animat sweep {source} --seeds 0..{runs - 1}", *[f"--evaluate {rooms}"] * bool(rooms)]
    words += [f"--set {key}={as_typed(value)}" for key, value in (settings or {}).items()]
    for key, values in vary.items():
        listed = ",".join(map(as_typed, values))
        listed = listed if len(listed) < 60 else "\n  " + ",\n  ".join(map(as_typed, values))
        words.append(f"--vary {shlex.quote(f'{key}={listed}')}")
    commands.append(" ".join(words))
    return sweep(load(source, settings), range(runs), vary, evaluate=rooms)


def cell(estimate, signed=False):
    return f"{median(estimate, signed)} ({interval(estimate, signed)})"


def markdown(headings, rows, commands, texts=1):
    rule = ["---"] * texts + ["--:"] * (len(headings) - texts)
    table = "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))
    return table + "\n\n```text\n" + "\n".join(commands) + "\n```"


def panels(titles, height, **options):
    figure = Figure(figsize=(9, height), layout="constrained")
    for axes, title in zip(figure.subplots(1, len(titles), **options), titles):
        axes.set_title(title, size=10, loc="left")
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def spread(estimates):
    """Medians, and the lengths of their error bars."""
    return [e.median for e in estimates], [
        [e.median - e.low for e in estimates],
        [e.high - e.median for e in estimates],
    ]


def collisions_axis(axes, along):
    """Logarithmic above 1, since the worst have hundreds and the best none."""
    getattr(axes, f"set_{along}scale")("symlog", linthresh=1, linscale=0.7)
    getattr(axes, f"set_{along}lim")(-0.15, 300)
    getattr(axes, f"{along}axis").set_major_formatter("{x:g}")


def recipe():
    findings = swept(commands := [], "avoid", 50, {"controller": list(RECIPES.values())}).findings
    gaps, columns, rows = findings.against_first(), [("final", metric) for metric in MOTION], []
    changes = [(name, gaps[series]) for name, series in zip(RECIPES, findings.series) if series in gaps]
    for column in columns:
        clear = [(name, gap[column]) for name, gap in changes if gap[column].excludes_zero]
        clear.sort(key=lambda change: -abs(change[1].median))
        sides = ([c for c in clear if c[1].median < 0], [c for c in clear if c[1].median > 0])
        words = ("; ".join(f"`{name}` {median(gap, signed=True)}" for name, gap in side) for side in sides)
        rows.append([column[1], *words])
    figure = panels([f"{metric} per 1,000 steps" for metric in MOTION], 4.6, sharey=True)
    for axes, column in zip(figure.axes, columns):
        medians, bars = spread([series.estimates[column] for series in findings.series])
        axes.axvline(medians[0], color="0.75", linewidth=1)
        axes.errorbar(medians, list(RECIPES), xerr=bars, fmt="o", markersize=4)
        axes.grid(axis="y", color="0.93")
    collisions_axis(figure.axes[0], "x")
    figure.axes[0].invert_yaxis()
    return markdown(["", "Clearly fewer with", "Clearly more with"], rows, commands, 3), figure


def accuracy():
    figure, commands, rows = panels([f"{task}\n{shown[2]}" for task, shown in TASKS.items()], 2.7), [], []
    for axes, (task, (source, settings, metric)) in zip(figure.axes, TASKS.items()):
        done = swept(commands, source, 20, {"controller.kind": list(LEARNERS)}, 3, settings)
        both = done.findings.series
        curves = (Course([s], done.folder.records(s.variant)).curve(0, metric) for s in both)
        draw_curves(axes, dict(zip(COLOURS, curves)))
        axes.set_xlabel("steps")
        (difference,) = done.findings.differences
        for name in (*(MOTION if source == "avoid" else [metric]), "rules"):
            paired = cell(difference.estimates["unseen", name], signed=True)
            rows.append(
                [task * (name == metric), name, *(cell(s.estimates["unseen", name]) for s in both), paired]
            )
    figure.legend(figure.axes[0].lines, LEARNERS.values(), loc="outside upper center", ncols=2, frameon=False)
    return markdown(["Task", "Figure", "Holland", "XCS", "XCS less Holland"], rows, commands, 2), figure


def pittsburgh():
    commands, rows = [], []
    styles = {
        "Michigan": swept(commands, "avoid", 10, {"steps": [1000, 5000, 20_000, 200_000]}, 10),
        "Pittsburgh": swept(
            commands, "pittsburgh", 10, {"controller.pittsburgh.generations": [4, 16, 84]}, 10
        ),
    }
    figure = panels([f"{metric} per 1,000 steps" for metric in MOTION], 2.7)
    for style, done in styles.items():
        # Pittsburgh's cost is set by its settings, so any seed gives it.
        costs = list({run.variant: run.result.training_steps or run.result.steps for run in done}.values())
        for cost, series in zip(costs, done.findings.series):
            cells = [cell(series.estimates["unseen", metric]) for metric in MOTION]
            rows.append([style, f"{cost:,}", *cells, median(series.estimates["unseen", "rules"])])
        for axes, metric in zip(figure.axes, MOTION):
            medians, bars = spread([series.estimates["unseen", metric] for series in done.findings.series])
            axes.errorbar(costs, medians, yerr=bars, marker="o", markersize=4, label=style)
            axes.set(xscale="log", xlabel="steps of learning")
    collisions_axis(figure.axes[0], "y")
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False
    )
    return markdown(
        ["", "Steps of learning", "Collisions", "Forward", "Cells", "Rules"], rows, commands
    ), figure


def main():
    experiments = {experiment.__name__: experiment for experiment in (recipe, accuracy, pittsburgh)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(experiments)}")
    parser.add_argument("--write", action="store_true", help="replace the page's tables and plots")
    options = parser.parse_args()
    if unknown := set(options.names) - set(experiments):
        parser.error(f"unknown experiment {unknown.pop()}")
    rcParams.update({"font.size": 9, "axes.prop_cycle": f"cycler(color={COLOURS})"})
    for name in options.names or experiments:
        text, figure = experiments[name]()
        print(text, end="\n\n", flush=True)
        if options.write:
            figure.savefig(PAGE.parent / "images" / f"experiment-{name}.png", dpi=100)
            before, start, rest = PAGE.read_text(encoding="utf-8").partition(f"<!-- {name} -->")
            after = rest[rest.index("<!-- end -->") :]
            PAGE.write_text(f"{before}{start}\n\n{text}\n\n{after}", encoding="utf-8")


if __name__ == "__main__":
    main()
