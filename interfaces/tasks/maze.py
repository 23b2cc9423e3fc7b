"""The maze world: from a random empty cell, find food by the look of the eight neighbours."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import field_validator

from animat.cfs.bits.strings import pack
from animat.cfs.layout import Field, Port
from animat.files.errors import InputError
from animat.files.settings import ExistingFile, setting
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.tasks.task import SUCCESS_RATE, Task, TaskSettings
from animat.interfaces.world import Unbuildable
from animat.jit.arrays import Flags, Ints, Ints2D, ints
from animat.jit.state import exclusive, kernel
from animat.sim.maze import DIRECTIONS, FOOD, Maze, parse_maze, read_maze

GARDEN = ("OOOOOOO", "O..O.FO", "O.O...O", "O...O.O", "OO....O", "OOOOOOO")
WORDS = {".": "empty", "O": "an obstacle", "Q": "a Q obstacle", "F": "food", "G": "G food"}

STEPS_TO_FOOD = Metric(
    "steps_to_food", "Mean steps in a trial; one that is cut off counts its limit.", "trial_steps", "trials"
)


class MazeWorld(Task):
    """To draw it: `maze.rows`, and the animat's `cell`. The status gives that cell's centre, with y up."""

    saved = ("cell", "elapsed")

    moves: Ints2D  # [cell, direction]
    views: Ints
    food: Flags
    starts: Ints
    width: int
    height: int
    time_limit: int
    cell: int
    elapsed: int

    def __init__(self, maze: Maze, time_limit: int, seed: int) -> None:
        values = tuple((code, WORDS[symbol]) for symbol, code in maze.codes.items())
        fields = tuple(Field(direction, len(maze.codes["."]), values) for direction in DIRECTIONS)
        super().__init__(seed, Port("neighbours", "input", fields), Port.for_commands("move", [*DIRECTIONS]))
        self.time_limit, self.width, self.height = time_limit, len(maze.rows[0]), len(maze.rows)
        self._original = maze
        self._lay_out(maze)
        self.restart(0)

    def _lay_out(self, maze: Maze) -> None:
        size = len(maze.cells)
        self.maze, self.moves, self.views = maze, ints(size, len(DIRECTIONS)), ints(size)
        self.food = np.array([symbol in FOOD for symbol in maze.cells])
        self.starts = np.array(sorted(maze.distances), int)
        for cell in maze.distances:
            self.moves[cell], self.views[cell] = (
                maze.moves(cell),
                pack(maze.view(cell, self._original.codes), 1)[0],
            )

    @exclusive
    def set_cell(self, row: int, column: int, symbol: str) -> None:
        """Change one cell. The animat starts again if that leaves it with no way to food."""
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise InputError(f"the maze has no cell in row {row}, column {column}; both count from 0")
        rows = [*self.maze.rows]
        rows[row] = rows[row][:column] + symbol + rows[row][column + 1 :]
        self._lay_out(self._edited(rows))
        if self.cell in self.maze.distances:
            self.enter(self.cell)
        else:
            self.restart(0)

    def _edited(self, rows: Sequence[str]) -> Maze:
        maze, codes = parse_maze(rows, self.maze.toroidal), self._original.codes
        if (len(maze.rows), len(maze.rows[0])) != (self.height, self.width) or not set(maze.cells) <= set(
            codes
        ):
            raise InputError(f"a cell of this maze is one of {', '.join(codes)}")
        return maze

    def remember(self) -> Any:
        return {"rows": [*self.maze.rows]}

    def recall(self, memo: Any) -> None:
        if tuple(memo["rows"]) != self.maze.rows:
            self._lay_out(self._edited(memo["rows"]))

    def restored(self) -> None:
        super().restored()
        if self.cell not in self.maze.distances:
            raise ValueError("cell should be an empty one with a way to food")

    @kernel
    def advance(self) -> None:
        status = self.status
        target = self.moves[self.cell, self.command] if self.command >= 0 else self.cell
        self.elapsed += 1
        status.bumped = target == self.cell
        status.terminated = status.succeeded = self.food[target]
        status.truncated = self.elapsed >= self.time_limit and not status.terminated
        self.enter(target)

    @kernel
    def restart(self, robot: int) -> None:
        self.check_robot(robot)
        self.elapsed = 0
        self.enter(self.starts[self.stream.below(len(self.starts))])

    def enter(self, cell: int) -> None:
        self.cell, self.shown[0, 0] = cell, self.views[cell]
        self.status.x, self.status.y = cell % self.width + 0.5, self.height - cell // self.width - 0.5


class MazeSettings(TaskSettings):
    """A grid with obstacles and food, such as Wilson's Woods1."""

    reward_kind = "food"
    kind: Literal["maze"] = "maze"
    file: ExistingFile | None = setting(None, "A text file of the grid. It takes the place of `grid`.")
    grid: tuple[str, ...] = setting(GARDEN, "Rows from the top: . is empty, O and Q block, F and G are food.")
    toroidal: bool = setting(False, "Whether opposite edges join. If not, the outside is an obstacle.")
    time_limit: int = setting(50, "A trial is cut off after this long.", "steps", ge=1, le=10**9)

    @field_validator("grid", mode="before", json_schema_input_type=tuple[str, ...] | str)
    @classmethod
    def _split_block(cls, grid: Any) -> Any:
        return grid.splitlines() if isinstance(grid, str) else grid

    def files(self) -> tuple[Path, ...]:
        return (self.file,) if self.file else ()

    def maze(self) -> Maze:
        if self.file:
            return read_maze(self.file, self.toroidal)
        try:
            return parse_maze(self.grid, self.toroidal)
        except InputError as error:
            raise Unbuildable((("world", "grid"), str(error))) from None

    def task(self, seed: int) -> MazeWorld:
        return MazeWorld(self.maze(), self.time_limit, seed)

    def metrics(self) -> tuple[Metric, ...]:
        return (STEPS_TO_FOOD, SUCCESS_RATE, *EPISODE_METRICS, TOTAL_REWARD)

    def xcs_preset(self) -> str:
        return "maze"
