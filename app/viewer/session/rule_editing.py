"""Add, edit, protect, switch off and reload the inspected robot's rules. Each change is an event."""

import dataclasses
from pathlib import Path
from typing import Any

from animat.app.viewer.session.lab import Lab
from animat.app.viewer.session.session import Session
from animat.cfs.language.rule import parse_rule
from animat.cfs.rulefile import MAX_BYTES, Rule
from animat.files.errors import InputError
from animat.files.reading import read_text


def ask_for_rule(lab: Lab) -> None:
    def add(line: str) -> None:
        known = _numbers(lab.session)
        _edit(lab, "add rule", "add_rule", rule=_with_worth(lab.session, line))
        lab.session.selected = max(_numbers(lab.session) - known, default=None)

    lab.ask("New rule (IF … THEN …)", "", add)


def _with_worth(session: Session, line: str) -> str:
    """Among rules that have been earning for a while, one with a newcomer's figures would have no say."""
    rule, rules, worth = parse_rule(line), session.view.rules(), session.view.worth
    if not (worth and rules and rules.size) or worth in rule.figures:
        return line
    highest = float(f"{rules.columns[worth][rules.ids >= 0].max():.3g}")
    return str(dataclasses.replace(rule, figures={**rule.figures, worth: highest})) if highest > 0 else line


def ask_to_change(lab: Lab, rule: Rule) -> None:
    """The rule keeps any figures that are not typed."""
    words = lab.session.view.wording(rule.text)
    lab.ask(
        f"Rule {rule.id}",
        rule.text if lab.shows_bits else words.sentence,
        lambda line: _edit(lab, "edit rule", "change_rule", rule, rule=line),
    )


def protect(lab: Lab, rule: Rule, protected: bool) -> None:
    _edit(lab, "protect" if protected else "unprotect", "change_rule", rule, protected=protected)


def switch_off(lab: Lab, rule: Rule) -> None:
    """It leaves the list, and is kept with the edit so that it can be put back."""
    line = str(dataclasses.replace(rule, comment=""))
    _edit(lab, "rule off", "remove_rule", rule, switched=line)
    lab.session.selected = None
    lab.confirm(f"Rule {rule.id} is off. It waits at the top of the table, to be switched on again.")


def switch_on(lab: Lab, line: str) -> None:
    _edit(lab, "rule on", "add_rule", switched=line, rule=line)


def switched_off(session: Session) -> dict[str, int]:
    """The line of each rule that is off at the present step, and the number that it had."""
    lines = {}
    for edit in session.replay.edits[: session.replay.made]:
        if edit.switched and edit.keys.get("robot", session.agent.name) == session.agent.name:
            if edit.action == "remove_rule":
                lines[edit.switched] = edit.keys["number"]
            else:
                lines.pop(edit.switched, None)
    return lines


def ask_for_file(lab: Lab) -> None:
    """It offers the file that was last saved or loaded."""
    path = lab.session.rule_file or lab.session.member.controller.rules or ""
    lab.ask("Load rules from", str(path), lambda name: load_file(lab, Path(name.strip().strip("\"'"))))


def load_file(lab: Lab, path: Path) -> None:
    """The event holds the file's text, so that editing the file again does not change the past."""
    _edit(lab, "load rules", "load_rules", name=path.name, text=read_text(path.expanduser(), MAX_BYTES))
    lab.session.rule_file, lab.session.selected = path, None
    lab.confirm(f"Loaded {lab.session.agent.controller.size:,} rules from {path}.")


def _edit(lab: Lab, label: str, action: str, about: Rule | None = None, /, **keys: Any) -> None:
    lab.require_run()  # each new champion would replace the edited rules
    if lab.session.simulation.training and not lab.steps:
        # An event at step 0 would come before the breeding.
        raise InputError("bred rules can be changed from step 1 on")
    if about:
        lasting = (lab.session.view.worth, "origin", "protected")
        figures = {name: figure for name, figure in about.figures.items() if name in lasting}
        keys |= {"number": about.id, "about": str(Rule(about.text, figures))}
    lab.edit_robot(label, action, **keys)


def _numbers(session: Session) -> set[int]:
    rules = session.view.rules()
    return {*rules.ids.tolist()} - {-1} if rules else set()
