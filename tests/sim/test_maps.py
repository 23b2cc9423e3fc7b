import csv
import math

import numpy as np
import pytest
from arenas import arena, count
from PIL import Image
from pydantic import ValidationError

from animat.files.errors import InputError
from animat.interfaces.world import Unbuildable
from animat.sim.maps.formats import MapSettings
from animat.sim.maps.occupancy import FREE, OCCUPIED, UNKNOWN

GRID = "type octile\nheight 2\nwidth 4\nmap\n.G@T\nSOW.\n"
PLAN = np.array([[0, 255, 255, 255], [255, 255, 255, 255], [255, 255, 0, 0]], np.uint8)


def ros(folder, pixels, **keys):
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.uint8(pixels))).save(folder / "m.png")
    keys = {"image": "m.png", "resolution": 1, "occupied_thresh": 0.65, "free_thresh": 0.196} | keys
    (folder / "m.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    return folder / "m.yaml"


def read(path, **keys):
    return MapSettings(file=path, **keys).read().pixels


def test_public_maps_have_their_known_counts_and_can_be_driven(public_data):
    with (public_data / "maps/SOURCES.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "pgm" not in row["file"]]
    for row in rows:
        path = public_data / "maps" / row["file"]
        keys = {"resolution": 0.1} if path.suffix == ".png" else {"trust_thresholds": True}
        loop = arena({"map": {"file": path, **keys}}, {"radius": 0.05})
        pixels = loop.world.map.pixels
        assert pixels.shape == (int(row["height"]), int(row["width"]))
        found = [np.count_nonzero(pixels == kind) for kind in (OCCUPIED, FREE, UNKNOWN)]
        assert found == [int(row[kind]) for kind in ("occupied", "free", "unknown")], row["file"]
        loop.run(1000)
        assert count(loop, "forward") > 0
    assert len(rows) >= 10


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [OCCUPIED, UNKNOWN, UNKNOWN, FREE]),
        ({"free_thresh": 0.25}, [OCCUPIED, UNKNOWN, UNKNOWN, FREE]),
        ({"free_thresh": 0.25, "mode": "scale"}, [OCCUPIED, UNKNOWN, FREE, FREE]),
        ({"negate": 1}, [FREE, UNKNOWN, OCCUPIED, OCCUPIED]),
        ({"mode": "Scale"}, [OCCUPIED, UNKNOWN, UNKNOWN, FREE]),
        ({"mode": "RAW", "negate": 1}, [FREE, OCCUPIED, UNKNOWN, UNKNOWN]),
        ({"free_thresh": 0, "occupied_thresh": 1}, [OCCUPIED, UNKNOWN, UNKNOWN, FREE]),
    ],
)
def test_greys(tmp_path, keys, expected):
    assert read(ros(tmp_path, [[0, 100, 205, 255]], **keys)).tolist() == [expected]


def test_a_see_through_pixel_is_unknown_unless_raw(tmp_path):
    pixels = [[[255, 255, 255, 254], [255, 255, 255, 255], [0, 0, 0, 0]]]
    assert read(ros(tmp_path, pixels)).tolist() == [[UNKNOWN, FREE, UNKNOWN]]
    assert read(ros(tmp_path, pixels, mode="raw"))[0, 2] == FREE


@pytest.mark.parametrize("mode", ["1", "P", "L", "LA", "RGB", "RGBA", "I;16"])
def test_every_kind_of_image_gives_the_same_map(tmp_path, mode):
    image = (
        Image.fromarray(PLAN.astype(np.uint16) * 257)
        if mode == "I;16"
        else Image.fromarray(PLAN).convert(mode)
    )
    expected = np.where(PLAN, FREE, OCCUPIED).tolist()
    assert read(ros(tmp_path, image)).tolist() == read(tmp_path / "m.png", resolution=1).tolist() == expected


@pytest.mark.parametrize("yaw", [0, 1.0, -math.pi / 2])
@pytest.mark.parametrize("origin", [(2, 3), (500_000, 5_400_000)])
def test_the_top_row_is_the_largest_y_in_the_maps_own_frame(tmp_path, origin, yaw):
    def pose(x, y):
        point = complex(*origin) + complex(x, y) * complex(math.cos(yaw), math.sin(yaw))
        return {"start": [point.real, point.imag, math.degrees(yaw)]}

    world = {"map": ros(tmp_path, PLAN, origin=[*origin, yaw])}
    ranges = [arena(world, pose(0.5, 0.5)).world.cast(0, angle, 9) + 0.12 for angle in (0, 90, 180, -90)]
    assert ranges == pytest.approx([1.5, 1.5, 0.5, 0.5])
    for blocked in (pose(0.5, 2.5), pose(3, 0.5), pose(-0.5, 1.5)):
        with pytest.raises(Unbuildable):
            arena(world, blocked)


@pytest.mark.parametrize("origin", [[0, 0, 0], [500_000, 5_400_000, 0.7]])
def test_a_robot_stays_on_the_free_pixels_of_a_speckled_map(tmp_path, origin):
    free = np.random.default_rng(1).random((30, 40)) > 0.2
    loop = arena(
        {"map": ros(tmp_path, free * 255, resolution=0.3, origin=origin)}, {"speed": 4}, control="random"
    )
    for _ in range(20):
        loop.world.place(0, None)
        loop.run(1000)
        points = (loop.agents[0].trail.steps[:, :2] - origin[:2]) @ [1, 1j] * np.exp(-1j * origin[2]) / 0.3
        assert free[29 - np.floor(points.imag).astype(int), np.floor(points.real).astype(int)].all()
    assert count(loop, "collisions") > 200 < count(loop, "distance")


@pytest.mark.parametrize(
    "text", [GRID, "\ufeff" + GRID.replace("\n", " \r\n") + "\r\n", GRID.upper(), GRID.lower()]
)
def test_moving_ai(tmp_path, text):
    (tmp_path / "a.MAP").write_bytes(text.encode())
    assert read(tmp_path / "a.MAP").tolist() == [[0, 0, 1, 1], [0, 1, 1, 0]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.map", GRID.replace("SOW.", "SOW"), r"a.map:6: this row has 3 cells"),
        ("a.map", GRID.replace("G", "?"), r"a.map:5:2: unknown terrain '\?'"),
        ("a.map", GRID + "....", "has 3 rows"),
        ("a.map", GRID.replace("2", "two"), "height 32"),
        ("a.map", GRID.replace("4", "999999999"), "the limit is"),
        ("a.map", "", "should begin with"),
        ("a.png", "hello", "is not a PNG"),
        ("a.pgm", "P5 4 4 255 ab", "damaged"),
        ("a.pgm", "P5 11000 11000 255 ", "the limit is"),
        ("a.pgm", "P5 99000 99000 255 ", "the limit of"),
        ("a.pgm", "P2 1 1 255 0 ", "no free pixels"),
        (
            "a.yaml",
            "image: gone.pgm\nresolution: 1\nfree_thresh: 0.2\noccupied_thresh: 0.6",
            "a.yaml:1: image",
        ),
        ("a.yaml", "image: a\nresolution: -1", "a.yaml:2: resolution"),
        ("a.yaml", "", "should be a mapping"),
    ],
)
def test_a_bad_map_is_refused_with_its_place(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        arena({"map": {"file": tmp_path / name, "resolution": 1}})


def test_an_image_needs_a_resolution(tmp_path):
    ros(tmp_path, PLAN)
    with pytest.raises(ValidationError, match="needs a resolution"):
        arena({"map": tmp_path / "m.png"})


def test_scatter_falls_on_the_free_pixels(tmp_path):
    scatter = {"kind": "scatter", "count": 60, "size": [0.01, 0.01]}
    world = arena({"map": ros(tmp_path, PLAN), "obstacles": [scatter]}).world
    pixels = {(2 - int(shape.at[1]), int(shape.at[0])) for shape in world.obstacles()}
    assert pixels == set(zip(*np.nonzero(PLAN)))


ROS = "image: {image}\nresolution: 0.5\norigin: [1, 2, {yaw}]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


@pytest.mark.parametrize("yaw", ["nan", "-nan", ".nan", "-nan(ind)"])
def test_a_yaw_that_the_ros_saver_did_not_know_is_0(tmp_path, yaw):
    (tmp_path / "room.pgm").write_text("P2 2 1 255 255 255")
    (tmp_path / "a.yaml").write_text(ROS.format(image="room.pgm", yaw=yaw))
    assert MapSettings(file=tmp_path / "a.yaml").read().bounds == (1, 2, 2, 2.5)


@pytest.mark.parametrize("image", ["/robot/maps/room.pgm", "maps/room.pgm", r"C:\maps\room.pgm"])
def test_an_image_that_has_moved_with_its_yaml_is_found_beside_it(tmp_path, capsys, image):
    (tmp_path / "room.pgm").write_text("P2 2 1 255 255 255")
    (tmp_path / "a.yaml").write_text(ROS.format(image=image, yaw=0))
    settings = MapSettings(file=tmp_path / "a.yaml")
    assert settings.files()[1] == tmp_path / "room.pgm" and settings.read().pixels.shape == (1, 2)
    assert capsys.readouterr().err.count("the room.pgm beside this file is used") == 1


def test_a_warehouses_stations_are_free(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 4\nmap\n@E.S\n")
    assert (MapSettings(file=tmp_path / "a.map").read().pixels == FREE).tolist() == [
        [False, True, True, True]
    ]
