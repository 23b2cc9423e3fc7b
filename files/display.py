"""How results, rules and records show themselves in a notebook.

Drawing belongs to the top layer, which nothing here may import. It offers itself as an entry point instead.
"""

import functools
from typing import Any


class Displayable:
    """Jupyter shows it as a picture or a short table."""

    def _repr_html_(self) -> str:
        return str(_presenter().to_html(self))


class Tabular(Displayable):
    def to_frame(self) -> Any:
        """A tidy pandas DataFrame. It needs the extra `notebook`."""
        return _presenter().to_frame(self)


@functools.cache
def _presenter() -> Any:
    from importlib.metadata import entry_points

    return entry_points(group="animat.display")["notebook"].load()
