"""YAML as plain data that remembers where each key was typed, and plain data as YAML."""

import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from animat.files.errors import Place
from animat.files.reading import MEGABYTE, read_text
from animat.files.yaml_parsing import NOT_TEXT, parse
from animat.files.yaml_parsing import Key as Key

MAX_BYTES = 2 * MEGABYTE

_WORD = re.compile(r"(?!(true|false|null)$)([^\W\d_]|/)[\w./-]*", re.IGNORECASE)  # needs no quotes


@dataclass
class Document:
    data: Any
    places: dict[Key, Place] = field(default_factory=dict)
    violations: list[str] = field(default_factory=list)  # those that do not stop the rest from being checked

    def place(self, key: Key) -> Place:
        """Where a key was typed or, failing that, the nearest thing around it."""
        while key and key not in self.places:
            key = key[:-1]
        return self.places.get(key, Place())


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path, MAX_BYTES), path)


def parse_yaml(text: str, source: Path | str) -> Document:
    """Only a file has line numbers; any other source is the name of an option."""
    return Document(*parse(text, source))


class _Dumper(yaml.SafeDumper):
    """PyYAML follows YAML 1.1, so it must be told that text such as `1e3` needs quotes."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", NOT_TEXT, list("+-.0123456789"))


def to_yaml(data: Any) -> str:
    return str(
        yaml.dump(
            plain(data),
            Dumper=_Dumper,
            default_flow_style=None,
            width=110,
            sort_keys=False,
            allow_unicode=True,
        )
    )


def plain(value: Any) -> Any:
    """As JSON data, from tuples, paths and NumPy's numbers."""
    return json.loads(json.dumps(value, default=_plain_leaf))


def _plain_leaf(leaf: Any) -> Any:
    return leaf.tolist() if hasattr(leaf, "tolist") else list(leaf) if isinstance(leaf, range) else str(leaf)


def as_typed(value: Any) -> str:
    """JSON data as YAML on one line, as it would be typed after `--set`."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_typed(key)}: {as_typed(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_typed, value)) + "]"
    if isinstance(value, str) and _WORD.fullmatch(value):
        return value
    if isinstance(value, str) and value.isprintable() and sys.platform == "win32":
        return "'" + value.replace("'", "''") + "'"  # there the shell takes the double quotes
    return json.dumps(value, ensure_ascii=False)
