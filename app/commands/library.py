"""`animat list`, `animat new` and `animat schema`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from animat.app.commands import options
from animat.files.errors import InputError

STARTER = Path(__file__).with_name("starter.yaml")


def list_scenarios(as_json: options.AsJson = False) -> None:
    """List the library's scenarios."""
    from animat.app.terminal import console, table
    from animat.files.documents import read_yaml
    from animat.scenarios.spec.sources import library

    described = {name: read_yaml(path).data["description"].strip() for name, path in library().items()}
    if as_json:
        print(json.dumps([{"name": name, "description": text} for name, text in described.items()]))
    else:
        console().print(table(["scenario", "what it shows"], described.items(), text_columns=2))


def new(file: Annotated[Path, Argument(help="The file to write.")] = Path("my.scenario.yaml")) -> None:
    """Write a commented starter scenario."""
    from animat.files.shell import command_line
    from animat.files.writing import write_text

    file = file if file.suffix or not file.name else file.with_suffix(".scenario.yaml")
    if file.exists() or file.is_symlink():
        raise InputError("already exists, and was left as it is", file)
    write_text(file, STARTER.read_text(encoding="utf-8"))
    print(f"Wrote {file}. Try: {command_line(['animat', 'watch', file])}")


def schema(plugins: options.Plugins = None) -> None:
    """Print the JSON Schema of scenario files, for completion in editors."""
    from animat.scenarios.spec.json_schema import json_schema

    with options.plugged_in(plugins, quiet=True):
        text = json.dumps(json_schema(), indent=1)
    print(text)
