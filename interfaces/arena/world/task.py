"""The hooks by which something to do, such as eating or carrying, joins the arena's step."""

from collections.abc import Iterator

from animat.files.settings import Violation
from animat.interfaces.arena.world.figures import Figure
from animat.jit.state import State, kernel, virtual


class Task(State):
    """Given its streams, `clear`, `renew` and then `restart` of each robot must leave it as it began."""

    def violations(self) -> Iterator[Violation]:
        """What is wrong with its settings on the course just laid out."""
        yield from ()

    def figures(self) -> Iterator[Figure]:
        """What there is of it to draw."""
        yield from ()

    def rearranged(self) -> None:
        """An obstacle has been added or moved between steps."""

    @virtual
    @kernel
    def advance(self) -> None:
        """Once a step, after the robots and movers have moved."""

    @virtual
    @kernel
    def visit(self, robot: int) -> None:
        """Settle what a robot's step has done. Its contacts have been listed."""

    @virtual
    @kernel
    def clear(self) -> None:
        """Every robot is about to be placed."""

    @virtual
    @kernel
    def renew(self) -> None:
        """The arena has been laid out afresh, and the robots placed."""

    @virtual
    @kernel
    def restart(self, robot: int) -> None:
        """A robot has been placed for a new episode."""
