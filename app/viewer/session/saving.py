"""Files that are made without being named by the user. None replaces another."""

import itertools
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from animat.app.viewer.session.session import Session
from animat.files.documents import to_yaml
from animat.files.writing import write_text
from animat.scenarios.outputs import rule_paths, save_rules
from animat.scenarios.spec.events import MAX_STEPS


def new_path(name: str, suffix: str, written: Callable[[Path], Iterable[Path]] = lambda path: [path]) -> Path:
    """The first of NAME, NAME-2 ... in the present folder, none of whose `written` files is there."""
    stem = re.sub(r"[^\w-]+", "-", name)[:100].strip("-") or "animat"
    paths = (Path(f"{stem}{f'-{n}' * (n > 1)}{suffix}") for n in itertools.count(1))
    return next(path for path in paths if not any(p.exists() or p.is_symlink() for p in written(path)))


def keep_rules(session: Session) -> list[Path]:
    simulation = session.simulation
    path = new_path(simulation.scenario.name, ".rules", lambda path: rule_paths(simulation, path).values())
    save_rules(simulation, path)
    paths = rule_paths(simulation, path)
    session.rule_file = paths.get(session.focus)
    return [*paths.values()]


def keep_scenario(session: Session) -> tuple[Path, str]:
    """Write the run's scenario with its edits as events. Gives the file, and what running it should give.

    Expectations are left out, because they were written for the run as it was.
    """
    simulation, edits = session.simulation, session.replay.edits
    scenario, now = simulation.scenario, simulation.steps
    data = scenario.typed.without("expect", "seeds", "slow", "tour").document().data
    path = new_path(f"{scenario.name.removesuffix('-edited')}-edited", ".scenario.yaml")
    passed = {n for step, n in simulation.timeline.fired if step < now and scenario.events[n].kind == "stop"}
    events = [event for n, event in enumerate(data.get("events", ())) if n not in passed]
    data |= {
        "name": path.name.removesuffix(".scenario.yaml"),
        "seed": scenario.seed,
        "steps": scenario.steps if scenario.steps < MAX_STEPS else max(session.replay.furthest, 1),
        "planned_steps": scenario.planned_steps,
        "events": [*events, *(edit.event for edit in edits)],
    }
    proof = f"`animat run {path} --steps {now}` gives the digest {simulation.digest()}." if now else ""
    write_text(path, f"# {proof}\n" * bool(proof) + to_yaml(data))
    session.unsaved = False
    return path, proof
