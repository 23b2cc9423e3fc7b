"""`animat check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from animat.app.commands import options


def check(
    file: Annotated[Path, Argument(help="A Python file of plug-ins.")],
    scenario: Annotated[str, Option(help="Where to try them.")] = "avoid",
) -> None:
    """Try out the plug-ins in a file, and explain what they get wrong."""
    from animat.scenarios.testing.plugin_check import check_plugin

    with options.plugged_in([file]) as plugins:
        for plugin in plugins:
            check_plugin(plugin, scenario)
            print(f"{plugin.__name__} (kind: {plugin.kind}) answers properly, repeats itself and resumes.")
