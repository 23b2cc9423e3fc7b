"""From libyaml's events to plain data, within limits. Words follow YAML 1.2, in which `no` is text."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from animat.files.errors import InputError, Place

MAX_DEPTH = 32
MAX_VALUES = 500_000  # with aliases expanded

Key = tuple[str | int, ...]

_MEANINGS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "null": ("~|null|Null|NULL|", lambda _: None),
    "bool": ("true|True|TRUE|false|False|FALSE", lambda text: text[0] in "tT"),
    "int": ("[-+]?[0-9][0-9_]*", lambda text: int(text.replace("_", ""))),
    "based": ("[-+]?0(?:x[0-9a-fA-F_]+|o[0-7_]+|b[01_]+)", lambda text: int(text, 0)),
    "float": (
        r"[-+]?(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?",
        lambda text: float(text.replace("_", "")),
    ),
    "special": (r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)", lambda text: float(text.replace(".", ""))),
}
NOT_TEXT = re.compile(
    "(?:" + "|".join(f"(?P<{name}>{form})" for name, (form, _) in _MEANINGS.items()) + r")\Z"
)


def parse(text: str, source: Path | str) -> tuple[Any, dict[Key, Place], list[str]]:
    """The data, the place of each key, and the mistakes that did not stop the parsing."""
    builder = _Builder(_without_harmless_tabs(text) if "\t" in text else text, source)
    try:
        return builder.read(), builder.places, builder.violations
    except yaml.MarkedYAMLError as error:
        if "unexpected ':'" in str(error.problem) and _BARE_COLON.search(text):
            return parse(_BARE_COLON.sub(": ", text), source)
        began = f" ({error.context}, line {error.context_mark.line + 1})" if error.context_mark else ""
        place = builder.place(error.problem_mark)
        raise InputError(f"not valid YAML: {_cause(error, builder.text)}{began}", place) from None
    except (yaml.YAMLError, UnicodeError) as error:
        cause = "it seems to be UTF-16; save it as UTF-8" if "\0" in text else str(error).splitlines()[0]
        raise InputError(f"not valid YAML: {cause}", source) from None


def _without_harmless_tabs(text: str) -> str:
    """YAML allows a tab anywhere but in indentation. The parser is stricter, so it is given spaces."""
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        content = line.lstrip(" \t")
        indent = len(line) - len(content) if content.strip()[:1] not in ("", "#") else 0
        lines[number] = line[:indent] + line[indent:].replace("\t", " ")
    return "".join(lines)


def _cause(error: Any, text: str) -> str:
    """The parser's words, or plainer ones for the slips that cannot be seen."""
    line = "".join(text.splitlines()[error.problem_mark.line :][:1])
    if "\t" in line:
        return "indent with spaces, not tabs"
    if "\xa0" in text:
        number = text.count("\n", 0, text.index("\xa0")) + 1
        return f"{error.problem}; line {number} has a no-break space, which is not a space to YAML"
    if line.startswith("```"):
        return "remove the ``` lines, which belong to the page that this was copied from"
    if "alias" in str(error.context):
        return "text that begins with * needs quotes"
    if "unexpected ':'" in error.problem:
        return "a space must follow each colon"
    return _TOO_DEEP if "nesting depth" in error.problem else str(error.problem)


def _meaning_of(word: str) -> Any:
    """Null, a truth value, a number or else the text itself."""
    found = NOT_TEXT.match(word)
    return _MEANINGS[str(found.lastgroup)][1](word) if found else word


def _slip(name: str, before: Any) -> str | None:
    """Inside braces, a missing space or an extra comma makes a key with no value. Say which it was."""
    if joined := re.fullmatch(r"([\w.-]+?) *([:=]) *(.+)", name):
        cause = "a space must follow the colon" if joined[2] == ":" else "use a colon, not '='"
        return f"'{name}' is read as a key with no value; {cause}, as in '{joined[1]}: {joined[3]}'"
    if name[0].isdigit() and type(before) is int:
        meant = f"{before}{name}" if before and re.match(r"\d{3}\b", name) else f"{before}.{name}"
        return f"the comma in '{before},{name}' ends the number, and '{name}' is read as a key; write {meant}"
    return None


_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep"
_BARE_COLON = re.compile(r":(?=[,}\]])")  # `{a:, b:}` is valid YAML, but the parser wants spaces
_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = {"!", *(_TAG + name for name in ("str", "timestamp", "value"))}
_TAGS = {None, *_TEXT_TAGS, *(_TAG + name for name in ("null", "bool", "int", "float", "map", "seq"))}


class _Builder:
    """Turns the parser's events into dicts, lists and scalars. No tag can make anything else.

    Reading events one at a time means that a file past a limit is refused as soon as it passes it.
    """

    def __init__(self, text: str, source: Path | str) -> None:
        self.text, self.source = text, source
        self.events: Any = yaml.parse(text, yaml.CSafeLoader)
        self.places: dict[Key, Place] = {(): Place(source)}
        self.violations: list[str] = []
        self.lines: dict[int, Place] = {}
        self.anchors: dict[str, tuple[Any, int, int] | None] = {}  # a value, its count of values, its height
        self.values = self.deepest = 0

    def place(self, mark: Any) -> Place:
        if mark.line not in self.lines:
            self.lines[mark.line] = Place(
                self.source, mark.line + 1 if isinstance(self.source, Path) else None
            )
        return self.lines[mark.line]

    def read(self) -> Any:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        data = self.build(next(self.events), ()) if next(starts, None) else None
        if second := next(starts, None):
            raise InputError(
                "a second YAML document begins here; give it its own file", self.place(second.start_mark)
            )
        return data

    def build(self, event: Any, key: Key) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, key)
        if event.tag not in _TAGS:
            raise InputError(f"the YAML tag {event.tag} is not allowed", self.place(event.start_mark))
        if event.anchor is None:
            return self.value(event, key)
        values, deepest = self.values, self.deepest
        self.anchors[event.anchor], self.deepest = None, 0
        value = self.value(event, key)
        self.anchors[event.anchor] = value, self.values - values, self.deepest - len(key)
        self.deepest = max(deepest, self.deepest)
        return value

    def alias(self, event: Any, key: Key) -> Any:
        if event.anchor not in self.anchors:
            cause = f"nothing is called &{event.anchor}; text that begins with * needs quotes"
            raise InputError(cause, self.place(event.start_mark))
        value, values, height = self.anchors[event.anchor] or (None, 0, MAX_DEPTH)  # or it is inside itself
        self.count(event, values, len(key) + height)
        return value

    def count(self, event: Any, values: int, depth: int) -> None:
        self.values += values
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP, self.place(event.start_mark))
        if self.values > MAX_VALUES:
            raise InputError(f"holds more than {MAX_VALUES:,} values once aliases are expanded", self.source)

    def value(self, event: Any, key: Key) -> Any:
        self.count(event, 1, len(key))
        if isinstance(event, yaml.MappingStartEvent):
            return self.mapping(key)
        if isinstance(event, yaml.SequenceStartEvent):
            return self.sequence(key)
        if event.tag in _TEXT_TAGS or (event.style and not event.tag):
            return event.value
        try:
            return _meaning_of(event.value)
        except ValueError:
            raise InputError(
                f"cannot read the value {event.value[:40]}", self.place(event.start_mark)
            ) from None

    def sequence(self, key: Key) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            inner = (*key, len(items))
            self.places[inner] = self.place(event.start_mark)
            items.append(self.build(event, inner))
        return items

    def mapping(self, key: Key) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        places, value = self.places, None
        while not isinstance(label := next(self.events), yaml.MappingEndEvent):
            place = self.place(label.start_mark)
            if not isinstance(label, yaml.ScalarEvent):
                raise InputError("a key must be a plain name", place)
            name, event, before = label.value, next(self.events), value
            value = self.build(event, inner := (*key, name))
            if name == "<<":
                for other in reversed(value) if isinstance(value, list) else [value]:
                    if not isinstance(other, dict):
                        raise InputError("'<<' merges mappings only", place)
                    merged |= other
            elif (
                value is None and name and not getattr(event, "value", True) and (slip := _slip(name, before))
            ):
                self.violations.append(f"{place}: {slip}")
            elif name in own:
                first = places[inner].line or 1
                self.violations.append(f"{place}: '{name}' is given twice, first on line {first}")
            else:
                places[inner], own[name] = place, value
        return merged | own
