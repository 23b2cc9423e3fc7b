"""`animat condense`."""

import json
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Option

from animat.app.commands import options
from animat.app.commands.rules import RuleSource, open_rules


def condense(
    file: RuleSource,
    scenario: Annotated[str, Option(help="Where the rules drive: a scenario file, or a library name.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Save the short rules.")] = None,
    agreement: Annotated[
        float, Option(min=0.01, max=1, help="Add rules until this share of the choices is the same.")
    ] = 0.999,
    max_rules: Annotated[int, Option(min=1, max=256, help="The most rules for one effector.")] = 64,
    robot: Annotated[str | None, Option(help="Whose rules they are. Left out: the first robot's.")] = None,
    seed: options.Seed = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    as_json: options.AsJson = False,
) -> None:
    """Turn learned rules into a short list, a default with its exceptions, that makes the same choices."""
    from animat.app.terminal import columns, progress_bar
    from animat.scenarios import condensing
    from animat.scenarios.outputs import check_outputs
    from animat.scenarios.spec.loading import load

    with options.plugged_in(plugins, quiet=as_json):
        loaded = load(scenario, options.overrides_from(assignments, seed))
        original = open_rules(file)
        check_outputs([out], Path(original.source), loaded)
        with progress_bar() as show:
            found = condensing.condense(
                original, loaded, robot, agreement=agreement, max_rules=max_rules, progress=show
            )
    short = found.rules
    if out:
        short.save(out)
    sentences = [str(short.notation.sentence(rule, short.layout)) for rule in short.rules]
    if as_json:
        counts = {"original_rules": len(original.rules), "rules": len(short.rules), "steps": found.steps}
        figures = {"original": found.original_figures, "condensed": found.figures}
        print(json.dumps(counts | {"agreement": found.agreement, "sentences": sentences} | figures))
        return
    print(columns([(str(number), text) for number, text in enumerate(sentences, 1)], 2), end="\n\n")
    rows = [
        (metric, f"{before:,.2f}", f"{found.figures[metric]:,.2f}")
        for metric, before in found.original_figures.items()
        if metric in found.figures
    ]
    summary = (
        f"{len(original.rules):,} rules became {len(short.rules):,}. The first that matches decides.\n"
        f"They agree on {found.agreement:.2%} of {found.steps:,} steps, on seeds that were not fitted to.\n\n"
    ) + columns([(f"in {condensing.STEPS:,} steps", "original", "condensed"), *rows])
    print(textwrap.indent(summary, "; "))  # as comments, so that all that is printed is a rule file too
