"""The obstacles that are present, by name."""

import itertools
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from animat.files.errors import InputError, nearest
from animat.jit.lanes import LANES
from animat.jit.random import Stream
from animat.jit.state import State, virtual
from animat.sim.bodies.coasting import Coasting
from animat.sim.bodies.movers import Bouncer, Mover, Patrol
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.table import Bodies
from animat.sim.geometry.capsules import SKIN
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import ObstacleSettings, ShapeSettings
from animat.sim.maps.scatter import NOT_FILED, Scatter
from animat.sim.maps.site import Site


def is_taken(name: str, taken: Container[str | None]) -> bool:
    """By an obstacle, or by a scatter."""
    return name in taken or f"{name}/1" in taken


def new_name(kind: str, taken: Container[str | None], first: int) -> str:
    names = (f"{kind}-{number}" for number in itertools.count(first))
    return next(name for name in names if not is_taken(name, taken))


def _named(shape: ShapeSettings, name: str) -> ShapeSettings:
    return shape if shape.name else shape.model_copy(update={"name": name})


class Obstacles(State):
    """Keeps the scenery and the movers in step with the listed shapes, the scatters, and any edits since."""

    saved = ("movers", "scatters")

    scenery: Scenery
    bodies: Bodies
    coasts: Coasting
    movers: tuple[Mover, ...]
    scatters: tuple[Scatter, ...]  # those that stand still come first
    wandering: bool  # some scatter moves
    draws: int  # of the scatters, so far
    failed: int  # the scatter that last found no room

    def __init__(
        self,
        site: Site,
        shapes: dict[str, ShapeSettings],
        scatters: Sequence[Scatter],
        robots: tuple[Robot, ...],
    ) -> None:
        """The scatters are in their places only after `scatter`."""
        self.bodies, self.coasts, self.robots = robots[0].bodies, Coasting(), robots
        self.scatters = tuple(sorted(scatters, key=lambda scatter: scatter.settings.moves))
        self.wandering = any(scatter.settings.moves for scatter in scatters)
        self._listed = shapes
        self._removed: dict[str, None] = {}  # an ordered set
        self._added: dict[str, ShapeSettings] = {}
        self._shapes, self._shapes_drawn = self._listed, -1
        self._build_scenery(site)
        self._movers = {
            name: self._mover(_named(shape, name)) for name, shape in shapes.items() if shape.moves
        }
        self.movers = tuple(self._movers.values())

    def _build_scenery(self, site: Site) -> None:
        fixed = {name: shape.outline().segments() for name, shape in self._listed.items() if not shape.moves}
        firsts = itertools.accumulate(map(len, fixed.values()), initial=len(site.walls))
        self._rows = {name: (first, len(segments)) for (name, segments), first in zip(fixed.items(), firsts)}
        tables = [site.walls, np.array([*itertools.chain(*fixed.values())]).reshape(-1, site.walls.shape[1])]
        used = sum(map(len, tables))
        for scatter in self.scatters:
            if not scatter.settings.moves:
                scatter.draw(Stream(0, "sample"))  # any draw will do to size the scenery's grid
                scatter.rows[:] = used + scatter.sides * np.arange(len(scatter.rows))
                tables.append(scatter.segments)
                used += len(scatter.segments)
        self.scenery = Scenery(site.bounds, np.concatenate(tables))
        for scatter in self.scatters:
            scatter.scenery = (self.scenery,)

    # Drawing the scatters

    def scatter(self, stream: Stream) -> bool:
        """Draw every scatter afresh, and put the movers back at their starts. False if there is no room."""
        self.draws += 1
        for number, scatter in enumerate(self.scatters):
            if not scatter.draw(stream):
                self.failed = number
                return False
            scatter.refile()
        if self.wandering:
            self.launch()
        return True

    @virtual
    def launch(self) -> None:
        """Make a new mover for each member of a scatter that moves."""
        kept = {name: mover for name, mover in self._movers.items() if not self._is_member(name)}
        moving = ((name, shape) for name, shape in self.shapes.items() if shape.moves)
        self._movers = {name: kept.get(name) or self._mover(shape) for name, shape in moving}
        self.enlist()

    # Looking

    @property
    def shapes(self) -> dict[str, ShapeSettings]:
        """Every obstacle, as it began. Their settings take much memory, so they are made when asked for."""
        if self._shapes_drawn != self.draws:
            members = {str(shape.name): shape for scatter in self.scatters for shape in scatter.shapes()}
            listed = {name: _named(shape, name) for name, shape in self._listed.items()}
            kept = {name: shape for name, shape in (listed | members).items() if name not in self._removed}
            self._shapes, self._shapes_drawn = kept | self._added, self.draws
        return self._shapes

    @property
    def edited(self) -> bool:
        return bool(self._added or self._removed)

    def named(self, name: str) -> list[str]:
        """An obstacle's name, or the names of all that a scatter placed."""
        if name in self.shapes:
            return [name]
        if members := [other for other in self.shapes if other.startswith(f"{name}/")]:
            return members
        raise InputError(
            f"there is no obstacle '{name}'; {nearest(name, itertools.islice(self.shapes, 2000))}"
        )

    def now(self, name: str) -> ShapeSettings:
        return self._movers[name].now() if name in self._movers else self.shapes[name]

    def clearance(self, name: str, x: float, y: float) -> float:
        """From a point to an obstacle; negative inside it."""
        if name in self._movers:
            return self._movers[name].clearance(x, y)
        first, count = self._span(name)
        return self.scenery.clearance(x, y, first, first + count)

    def at(self, x: float, y: float, within: float) -> str | None:
        """The newest obstacle within a distance of a point."""
        return next((name for name in reversed(self.shapes) if self.clearance(name, x, y) <= within), None)

    def refusal(self, x: float, y: float, radius: float = 0.0) -> str | None:
        """Why a disc cannot lie at a point among the fixed obstacles, if it cannot."""
        if self.scenery.clearance(x, y, 0, self.scenery.used) < radius - 2 * SKIN:
            return f"({x:g}, {y:g}) is {'too near' if radius else 'inside'} an obstacle or outside the arena"
        return None

    def owner(self, row: int) -> str | None:
        """The fixed obstacle that a row of the scenery belongs to. The room's walls belong to none."""
        for scatter in self.scatters:
            for member in np.flatnonzero(
                (scatter.rows != NOT_FILED) & ((row - scatter.rows) // scatter.sides == 0)
            ):
                return f"{scatter.settings.name}/{member + 1}"
        return next(
            (name for name, (first, count) in self._rows.items() if first <= row < first + count), None
        )

    def _is_member(self, name: str) -> bool:
        return name not in self._listed and name not in self._added

    def _member(self, name: str) -> tuple[Scatter, int]:
        group, _, number = name.rpartition("/")
        return next(scatter for scatter in self.scatters if scatter.settings.name == group), int(number) - 1

    def _span(self, name: str) -> tuple[int, int]:
        """A fixed obstacle's first row in the scenery, and how many it has."""
        if name in self._rows:
            return self._rows[name]
        scatter, member = self._member(name)
        return int(scatter.rows[member]), scatter.sides

    # Editing

    def add(self, shape: ShapeSettings) -> None:
        name = str(shape.name)
        self.shapes[name] = self._added[name] = shape
        if shape.moves:
            self._movers[name] = self._mover(shape)
            self.enlist()
        else:
            self._file(name, shape)

    def remove(self, name: str) -> None:
        if self.shapes.pop(name).moves:
            del self._movers[name]
            self.enlist()
        else:
            self.scenery.remove(*self._span(name))
            if not self._rows.pop(name, None):
                scatter, member = self._member(name)
                scatter.rows[member] = NOT_FILED
            self._warn_bouncers()
        if not self._added.pop(name, None):
            self._removed[name] = None

    def undo_edits(self) -> None:
        for name in [*self._added]:
            self.remove(name)
        removed, self._removed, self._shapes_drawn = self._removed, {}, -1
        for name in removed:
            if not self.shapes[name].moves:
                self._file(name, self.shapes[name])
                if self._is_member(name):
                    scatter, member = self._member(name)
                    scatter.rows[member], _ = self._rows.pop(name)
        self.launch()

    def enlist(self) -> None:
        """Make these the table's movers."""
        self.movers = tuple(self._movers.values())
        self.bodies.enlist(movers=self.movers)
        self.coasts.resize(self.bodies.solids + LANES)

    def _file(self, name: str, shape: ShapeSettings) -> None:
        segments = np.array(shape.outline().segments())
        self._rows[name] = self.scenery.add(segments), len(segments)
        self._warn_bouncers()

    def _mover(self, shape: ShapeSettings) -> Mover:
        kind = Patrol if shape.waypoints else Bouncer
        return kind(shape, self.scenery, self.bodies, self.coasts, self.robots)

    def _warn_bouncers(self) -> None:
        for mover in self.movers:
            if isinstance(mover, Bouncer):
                mover.look_again()

    # Saving

    def remember(self) -> Any:
        """The edits and the wanderers: their movers must be made before they can be restored."""
        return {
            "removed": [*self._removed],
            "added": [shape.model_dump(mode="json") for shape in self._added.values()],
            "wanderers": [scatter.members.tolist() for scatter in self.scatters if scatter.settings.moves],
        }

    def recall(self, memo: Any) -> None:
        if memo == self.remember():
            return
        wanderers = (scatter for scatter in self.scatters if scatter.settings.moves)
        for scatter, members in zip(wanderers, memo.get("wanderers", ())):
            scatter.members[:] = np.reshape(members, scatter.members.shape)
            scatter.restored()
        self.undo_edits()
        for name in memo["removed"]:
            self.remove(name)
        for shape in memo["added"]:
            added = ObstacleSettings.choose(shape)
            if not isinstance(added, ShapeSettings) or added.name is None or added.name in self.shapes:
                raise ValueError("each added obstacle should be one shape, with a name of its own")
            self.add(added)

    def restored(self) -> None:
        self.draws += 1
