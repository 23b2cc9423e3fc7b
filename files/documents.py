"""YAML as plain data that remembers where each key was typed."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from animat.files.errors import InputError, Place
from animat.files.reading import MEGABYTE, read_text

MAX_BYTES = 2 * MEGABYTE
MAX_DEPTH = 32
MAX_VALUES = 500_000  # with aliases expanded

Key = tuple[str | int, ...]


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
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    builder = _Builder(yaml, source)
    try:
        root = yaml.compose(text)
        if root is not None and builder.size(root) > MAX_VALUES:
            raise InputError(f"holds more than {MAX_VALUES:,} values once aliases are expanded", source)
        builder.document.data = None if root is None else builder.build(root, ())
    except MaxDepthExceededError as error:
        raise InputError(_TOO_DEEP, builder.place(error.problem_mark)) from None
    except MarkedYAMLError as error:
        cause = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
        if "\xa0" in text:
            line = text.count("\n", 0, text.index("\xa0")) + 1
            cause = f"{cause}; line {line} has a no-break space, which is not a space to YAML"
        began = f" ({error.context}, line {error.context_mark.line + 1})" if error.context_mark else ""
        raise InputError(f"not valid YAML: {cause}{began}", builder.place(error.problem_mark)) from None
    except (YAMLError, AssertionError) as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}", source) from None
    return builder.document


def to_yaml(data: Any) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 110
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(data, text)
    return text.getvalue()


_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep"
_SCALARS = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}
_TEXTS = {f"tag:yaml.org,2002:{name}" for name in ("str", "timestamp", "value")}


class _Builder:
    """Turns nodes into dicts, lists and scalars. No tag can make anything else."""

    def __init__(self, yaml: YAML, source: Path | str) -> None:
        self.constructor, self.source = yaml.constructor, source
        self.document = Document(None, {(): Place(source)})
        self.sizes: dict[int, int] = {}

    def place(self, mark: Any) -> Place:
        return Place(self.source, mark.line + 1 if mark and isinstance(self.source, Path) else None)

    def size(self, node: Node, depth: int = 0) -> int:
        """The values under a node once aliases are expanded, found without expanding them."""
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP, self.place(node.start_mark))
        if id(node) not in self.sizes:
            items = [value for _, value in node.value] if isinstance(node, MappingNode) else node.value
            inside = 0 if isinstance(items, str) else sum(self.size(item, depth + 1) for item in items)
            self.sizes[id(node)] = 1 + inside
        return self.sizes[id(node)]

    def build(self, node: Node, key: Key, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP, self.place(node.start_mark))
        if isinstance(node, MappingNode):
            return self.mapping(node, key, depth + 1)
        if isinstance(node, SequenceNode):
            for number, item in enumerate(node.value):
                self.document.places[(*key, number)] = self.place(item.start_mark)
            return [self.build(item, (*key, number), depth + 1) for number, item in enumerate(node.value)]
        if node.tag in _TEXTS:
            return node.value
        if node.tag not in _SCALARS:
            raise InputError(f"the YAML tag {node.tag} is not allowed", self.place(node.start_mark))
        try:
            return self.constructor.construct_object(node)
        except (ValueError, KeyError, IndexError):
            raise InputError(
                f"cannot read the value {node.value[:40]}", self.place(node.start_mark)
            ) from None

    def mapping(self, node: MappingNode, key: Key, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for label, value in node.value:
            name, place = label.value, self.place(label.start_mark)
            if not isinstance(name, str):
                raise InputError("a key must be a plain name", place)
            if name == "<<":
                for other in reversed(value.value) if isinstance(value, SequenceNode) else [value]:
                    if not isinstance(other, MappingNode):
                        raise InputError("'<<' merges mappings only", place)
                    merged |= self.build(other, key, depth)
            elif name in own:
                first = self.document.places[(*key, name)].line
                self.document.violations.append(
                    f"{place}: '{name}' is given twice, first on line {first or 1}"
                )
            else:
                self.document.places[(*key, name)] = place
                own[name] = self.build(value, (*key, name), depth)
        return merged | own
