"""`animat evaluate`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from animat.app.commands import options

if TYPE_CHECKING:
    from animat.scenarios.evaluation import Evaluation
    from animat.scenarios.runs.episodes import Episode

MOST_CAUSES = 6
MOST_SHOWN = 6  # failures


def evaluate(
    scenario: options.Source,
    rules: Annotated[Path | None, Option(metavar="FILE", help="The rules to run, frozen.")] = None,
    repeats: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Episodes on each course (1), or else fresh worlds (100)."),
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="The longest episode. Left out: the time limit, or else 5,000.")
    ] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
    as_json: options.AsJson = False,
) -> None:
    """Run frozen rules on each course, or in fresh worlds, and say how often they succeed."""
    from animat.app.terminal import progress_bar
    from animat.scenarios import evaluation
    from animat.scenarios.spec.loading import for_every_robot, load, revise

    with options.plugged_in(plugins, quiet=as_json), progress_bar() as show:
        loaded = load(scenario, options.overrides_from(assignments, rules=rules))
        if rules and loaded.robots:  # these rules win over a robot's own
            loaded = revise(loaded, for_every_robot(loaded, {"controller.rules": str(rules)}))
        found = evaluation.evaluate(loaded, repeats=repeats, steps=steps, progress=partial(show, loaded.name))
    if as_json:
        print(json.dumps(found.model_dump()))
    else:
        _print(found)


def _print(found: "Evaluation") -> None:
    from animat.app.terminal import console, table
    from animat.scenarios.runs.result import figure

    count, (low, high) = len(found.episodes), found.interval
    meaning = "reached the goal" if found.examiner.has_goal else "did the job without a collision"
    print(
        f"{found.scenario.name}: {count - len(found.failures):,} of {count:,} episodes {meaning}. "
        f"Success {found.success_rate:.1%}, 95% interval {low:.1%} to {high:.1%}."
    )
    rows = [(name, figure(value)) for name, value in found.metrics.items()]
    console().print("", table(["metric", "mean episode"], rows))
    print_failures(found)
    for caveat in found.caveats:
        print(f"\n{caveat}")


def print_failures(found: "Evaluation") -> None:
    """The commonest causes, and the worst of each."""
    groups = list(found.causes.items())[:MOST_CAUSES]
    for cause, episodes in groups:
        print(f"\n{len(episodes):,} {cause}")
        for episode in episodes[: min(2, MOST_SHOWN // len(groups))]:
            print(f"  {_title(found, episode)}\n    replay: {found.replay(episode)}")
    if others := len(found.failures) - sum(len(episodes) for _, episodes in groups):
        print(f"\n{others:,} more failed in other ways; --json lists every episode.")


def _title(found: "Evaluation", episode: "Episode") -> str:
    where = episode.course.name if episode.course else f"world {episode.seed % 10**9}"
    who = f", {episode.robot}" if found.scenario.robots else ""
    facts = [f"after {episode.failed_after * found.scenario.dt:.1f} s"]
    if episode.at and episode.cells is not None:
        facts[0] += f" at ({episode.at[0]:.2f}, {episode.at[1]:.2f})"
        facts += [f"hit {episode.hit}"] * bool(episode.hit)
        facts += [f"contacts {episode.contacts:,}", f"cells {episode.cells:,}"]
    return f"{where}{who}: {', '.join(facts)}"
