"""Grid mazes in the notation of Wilson's woods: reading them, what is seen and where moves lead."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from animat.files.errors import InputError, Place
from animat.files.reading import MEGABYTE, read_text

MAX_SIDE = 256
EMPTY, OBSTACLES, FOOD = ".", "OQ", "FG"
OTHER_SPELLINGS = str.maketrans("*T#oqfgt", ".OOOQFGO")
TWO_BITS = {".": "00", "O": "10", "F": "11"}
THREE_BITS = {".": "000", "O": "010", "Q": "011", "F": "110", "G": "111"}

# Clockwise from north, as steps in row and column.
DIRECTIONS = {
    "north": (-1, 0),
    "north-east": (-1, 1),
    "east": (0, 1),
    "south-east": (1, 1),
    "south": (1, 0),
    "south-west": (1, -1),
    "west": (0, -1),
    "north-west": (-1, -1),
}


@dataclass(frozen=True)
class Maze:
    """Cells are numbered along the rows, from the top left."""

    rows: tuple[str, ...]
    toroidal: bool = False

    @cached_property
    def cells(self) -> str:
        return "".join(self.rows)

    @cached_property
    def codes(self) -> dict[str, str]:
        return TWO_BITS if set(self.cells) <= set(TWO_BITS) else THREE_BITS

    def neighbours(self, cell: int) -> list[int | None]:
        """The eight cells around one, with None for those beyond the edge."""
        height, width = len(self.rows), len(self.rows[0])
        around = [(cell // width + down, cell % width + across) for down, across in DIRECTIONS.values()]
        return [
            row % height * width + column % width
            if self.toroidal or (0 <= row < height and 0 <= column < width)
            else None
            for row, column in around
        ]

    def view(self, cell: int, codes: Mapping[str, str] | None = None) -> str:
        """The codes of the neighbours. Beyond the edge is an obstacle."""
        codes = codes or self.codes
        return "".join(codes["O" if n is None else self.cells[n]] for n in self.neighbours(cell))

    def moves(self, cell: int) -> list[int]:
        """Where each move ends. A blocked one ends where it began."""
        return [cell if n is None or self.cells[n] in OBSTACLES else n for n in self.neighbours(cell)]

    @cached_property
    def distances(self) -> dict[int, int]:
        """The fewest steps to food from each empty cell that has a way there."""
        frontier = deque((cell, 0) for cell, symbol in enumerate(self.cells) if symbol in FOOD)
        distances: dict[int, int] = {}
        while frontier:
            cell, steps = frontier.popleft()
            for neighbour in self.moves(cell):
                if self.cells[neighbour] == EMPTY and neighbour not in distances:
                    distances[neighbour] = steps + 1
                    frontier.append((neighbour, steps + 1))
        return distances

    def optimal_steps(self) -> float:
        """The mean steps to food of an animat that always knows where it is."""
        return fmean(self.distances.values())


def read_maze(path: Path, toroidal: bool = False) -> Maze:
    return parse_maze(read_text(path, MEGABYTE).splitlines(), toroidal, path)


def parse_maze(lines: Sequence[str], toroidal: bool = False, source: Path | str = "grid") -> Maze:
    """Blank lines, spaces and comments after `;` are ignored."""
    rows: list[str] = []
    for number, line in enumerate(lines, 1):
        text = line.partition(";")[0].translate(OTHER_SPELLINGS)
        row = "".join(text.split())
        if len(row) > MAX_SIDE or (row and len(rows) == MAX_SIDE):
            raise InputError(f"a maze has at most {MAX_SIDE} rows and columns", Place(source, number))
        if unknown := [symbol for symbol in row if symbol not in THREE_BITS]:
            cause = f"{unknown[0]!r} is not a cell; use . for empty, O or Q for obstacles and F or G for food"
            raise InputError(cause, Place(source, number, text.index(unknown[0]) + 1))
        if row and rows and len(row) != len(rows[0]):
            cause = f"this row has {len(row)} cells and the first has {len(rows[0])}"
            raise InputError(cause, Place(source, number))
        if row:
            rows.append(row)
    maze = Maze(tuple(rows), toroidal)
    if not maze.distances:
        raise InputError("a maze needs food (F) next to an empty cell (.)", source)
    return maze
