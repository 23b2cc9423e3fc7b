import csv

import pytest

from animat.files.errors import InputError
from animat.sim.maze import parse_maze, read_maze

ROWS = ["OOOO", "O.FO", "O..O"]


def test_public_mazes_have_their_published_optima(public_data):
    with (public_data / "mazes" / "SOURCES.tsv").open() as file:
        sources = list(csv.DictReader(file, delimiter="\t"))
    assert sources
    for source in sources:
        maze = read_maze(public_data / "mazes" / f"{source['name']}.txt", source["toroidal"] == "yes")
        assert len(maze.distances) == int(source["empty_cells"]), source["name"]
        published = source["bfs_mean_steps"]
        assert round(maze.optimal_steps(), len(published.partition(".")[2])) == float(published)


def test_the_view_runs_clockwise_from_north_and_the_outside_blocks():
    assert parse_maze(ROWS).view(9) == "00 11 00 10 10 10 10 10".replace(" ", "")


def test_q_or_g_brings_three_bit_codes():
    assert parse_maze(["QGF", "O..", "..."]).view(4) == "111 110 000 000 000 000 010 011".replace(" ", "")


def test_edges_join_on_a_torus():
    assert parse_maze(["F...."]).optimal_steps() == 2.5
    assert parse_maze(["F...."], toroidal=True).optimal_steps() == 1.5


def test_sealed_cells_are_no_starts():
    assert parse_maze(["F.O."]).distances == {1: 1}


@pytest.mark.parametrize(
    "text",
    ["\ufeffOOOO\r\nO.FO  \r\nO..O\r\n\r\n", "; mine\n o o o o\n o . f o\n o . . o", "####\nT*FT\nT**T"],
)
def test_other_spellings_read_as_the_clean_file(tmp_path, text):
    (tmp_path / "maze.txt").write_bytes(text.encode())
    assert read_maze(tmp_path / "maze.txt") == parse_maze(ROWS)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["F..", "", ".x."], "grid:3:2: 'x' is not a cell"),
        (["F..", ".."], "grid:2: this row has 2 cells and the first has 3"),
        (["..."], "needs food"),
        (["FO."], "needs food"),
        ([], "needs food"),
        (["F" + "." * 256], "at most 256"),
        (["F."] * 257, "grid:257: a maze has at most 256"),
    ],
)
def test_mistakes_name_their_place(lines, message):
    with pytest.raises(InputError, match=message):
        parse_maze(lines)
