"""How results, rules and records show themselves in a notebook.

Drawing belongs to the top layer, which nothing here may import. It offers itself as an entry point instead.
"""

import functools
import reprlib
from typing import Any


class Displayable:
    """Jupyter shows it as a picture or a short table. A dataclass with `repr=False` gets a short repr too."""

    def _repr_html_(self) -> str:
        return str(_presenter().to_html(self))

    def __repr__(self) -> str:
        fields = (f"{name}={_brief(getattr(self, name))}" for name in getattr(self, "__match_args__", ()))
        return f"{type(self).__name__}({', '.join(fields)})"


class Tabular(Displayable):
    def to_frame(self) -> Any:
        """A tidy pandas DataFrame. It needs the extra `notebook`."""
        return _presenter().to_frame(self)


def _brief(value: Any) -> str:
    many = isinstance(value, list | tuple) and (len(value) > 6 or len(repr(value)) > 30)
    return f"<{len(value):,} item{'s' * (len(value) > 1)}>" if many else reprlib.repr(value)


@functools.cache
def _presenter() -> Any:
    from importlib.metadata import entry_points

    return entry_points(group="animat.display")["notebook"].load()
