"""The hooks by which a part, such as the errands, joins the arena's step."""

from collections.abc import Iterator

from animat.files.settings import Violation
from animat.jit.state import State, virtual


class Extension(State):
    """Given its streams, `renew` and then `restart` of each robot must leave it just as it first began."""

    def violations(self) -> Iterator[Violation]:
        """What is wrong with its settings on the course just laid out."""
        yield from ()

    @virtual
    def advance(self) -> None:
        """Once a step, after the robots and movers have moved."""
        raise NotImplementedError

    @virtual
    def visit(self, robot: int) -> None:
        """Settle what a robot met on its way from its tracker's `from_x` and `from_y`."""
        raise NotImplementedError

    @virtual
    def restart(self, robot: int) -> None:
        """A robot has been placed for a new episode."""
        raise NotImplementedError

    @virtual
    def renew(self) -> None:
        """The arena has been laid out afresh, and the robots placed."""
        raise NotImplementedError
