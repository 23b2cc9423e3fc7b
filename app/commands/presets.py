"""`animat presets`."""

import json
from typing import Annotated

from typer import Argument

from animat.app.commands import options


def presets(
    name: Annotated[str | None, Argument(help="Show only the presets of this name.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Show each learner's presets. Choose one with `controller.LEARNER.preset`."""
    import textwrap

    from animat.cfs.kinds import LEARNERS
    from animat.files.errors import InputError, nearest
    from animat.interfaces import controller_kinds  # noqa: F401  (registers the built-in kinds)

    known = {learner: getattr(kind.settings, "presets", {}) for learner, kind in LEARNERS.items()}
    shown = {
        learner: chosen
        for learner, own in known.items()
        if (chosen := {preset: keys for preset, keys in own.items() if not name or preset == name.lower()})
    }
    if not shown:
        names = dict.fromkeys(preset for own in known.values() for preset in own)
        raise InputError(f"unknown preset '{name}'; {nearest(name, names)}")
    if as_json:
        print(json.dumps(shown))
        return
    for learner, own in shown.items():
        for preset, keys in own.items():
            values = " ".join(f"{key}={json.dumps(value)}".replace('"', "") for key, value in keys.items())
            print(f"controller.{learner}.preset={preset}")
            print(textwrap.indent(textwrap.fill(values or "every key at its default", 100), "    "))
