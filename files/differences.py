"""Compare two trees of plain data, such as the settings of two runs."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from animat.files.documents import Key


class Difference(NamedTuple):
    key: Key
    before: Any  # None if the key is absent
    after: Any

    def __str__(self) -> str:
        before, after = (json.dumps(value, default=str) for value in (self.before, self.after))
        return f"{'.'.join(map(str, self.key))} was {before:.60}, and is now {after:.60}"


def differences(before: Any, after: Any, key: Key = ()) -> Iterator[Difference]:
    """The innermost values that differ. A list of another length, or a part of another kind, is one value."""
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if isinstance(before, dict) and isinstance(after, dict) and _alike(before, after, key):
        for name in before | after:
            yield from differences(before.get(name), after.get(name), (*key, name))
    elif before != after:
        yield Difference(key, before, after)


def _alike(before: dict[Any, Any], after: dict[Any, Any], key: Key) -> bool:
    """A controller's keys are the same for every kind."""
    return key[-1:] == ("controller",) or all(before.get(name) == after.get(name) for name in ("kind", "do"))
