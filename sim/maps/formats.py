"""Read ROS map_server maps, MovingAI maps and plain images."""

import io
import re
import warnings
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, field_validator, model_validator

from animat.files.documents import read_yaml
from animat.files.errors import InputError, Place, notice
from animat.files.reading import MEGABYTE, is_file, read_bytes, read_text
from animat.files.settings import ExistingFile, Settings, refusal, setting
from animat.jit.arrays import Flags2D
from animat.sim.geometry.shapes import Coordinate
from animat.sim.maps.occupancy import FREE, MAX_PIXELS, OCCUPIED, UNKNOWN, OccupancyMap, Pixels

_MAX_BYTES = 256 * MEGABYTE
_UNKNOWN_GREY = 205  # some savers write it beside a `free_thresh` of 0.25, which would make it free
_ROS, _MOVING_AI = (".yaml", ".yml"), ".map"
_FORMATS = ("PNG", "PPM", "BMP", "GIF", "JPEG", "TIFF")  # Pillow hands some others to outside programs


class MapSettings(Settings):
    """A ROS map_server YAML file, a MovingAI .map file, or an image in which dark is blocked."""

    file: ExistingFile = setting(..., "The map's file.")
    resolution: float | None = setting(
        None,
        "Side of a pixel. An image needs it; a ROS map has its own, and a MovingAI map's is 1.",
        "m",
        ge=1e-4,
        le=1000,
    )
    trust_thresholds: bool = setting(
        False,
        "In a trinary ROS map, let `free_thresh` make free the grey of 205, which savers write for unknown.",
    )

    @model_validator(mode="after")
    def _check_resolution(self) -> Self:
        if self.file.suffix.lower() == ".txt":
            raise refusal([((), "a text maze is not a map; use `world.kind: maze` with `world.file`")])
        if self.resolution is None and self.file.suffix.lower() not in (*_ROS, _MOVING_AI):
            example = f"{{file: {self.file.name}, resolution: 0.05}}"
            raise refusal([((), f"an image needs a resolution in metres a pixel, as in {example}")])
        return self

    def files(self) -> tuple[Path, ...]:
        return (self.file, _read_ros(self.file)[1]) if self.file.suffix.lower() in _ROS else (self.file,)

    def read(self) -> OccupancyMap:
        if self.file.suffix.lower() in _ROS:
            ros, image = _read_ros(self.file)
            (x, y, yaw), resolution = ros.origin, self.resolution or ros.resolution
            return OccupancyMap(
                self.file, _classify(image, ros, self.trust_thresholds), resolution, (x, y), yaw
            )
        if self.file.suffix.lower() == _MOVING_AI:
            return OccupancyMap(self.file, _read_moving_ai(self.file), self.resolution or 1.0)
        halves = _RosMap(image="", resolution=1, free_thresh=0.5, occupied_thresh=0.5)
        pixels = _classify(self.file, halves, True)
        return OccupancyMap(self.file, pixels, self.resolution or 1.0)


class _RosMap(Settings):
    model_config = ConfigDict(extra="ignore")  # as map_server does

    image: str = setting(..., "The image, relative to this file.")
    resolution: float = setting(..., "Side of a pixel.", "m", ge=1e-4, le=1000)
    origin: tuple[Coordinate, Coordinate, Coordinate] = setting((0, 0, 0), "The lower-left corner's pose.")
    negate: bool = setting(False, "White is occupied.")
    occupied_thresh: float = setting(..., "Occupancy from which a pixel is occupied.", ge=0, le=1)
    free_thresh: float = setting(..., "Occupancy up to which a pixel is free.", ge=0, le=1)
    mode: Literal["trinary", "scale", "raw"] = setting("trinary", "How greys are read.")

    @field_validator("origin", mode="before")
    @classmethod
    def _unknown_yaw_is_0(cls, origin: Any) -> Any:
        """ROS's map saver writes `nan` or `-nan` for a map that was never given an orientation."""
        if isinstance(origin, list) and len(origin) == 3 and "nan" in str(origin[2]).lower():
            return [*origin[:2], 0]
        return origin


def _read_ros(path: Path) -> tuple[_RosMap, Path]:
    document = read_yaml(path)
    ros = _RosMap.from_document(document)
    image = path.parent / ros.image.replace("\\", "/")
    if is_file(image):
        return ros, image
    # The saver writes the path that it was given, which is wrong once the two files have been moved.
    beside, place = path.parent / image.name, document.place(("image",))
    if not is_file(beside):
        raise InputError(f"image: there is no file {image}", place)
    notice(f"there is no image {ros.image}, so the {image.name} beside this file is used", place)
    return ros, beside


def _classify(path: Path, ros: _RosMap, trusted: bool) -> Pixels:
    brightness, opaque = _read_image(path)
    grey = np.arange(3 * 255 + 1) / 3
    if ros.mode == "raw":
        return np.where(grey == 0, FREE, np.where(grey <= 100, OCCUPIED, UNKNOWN)).astype(np.uint8)[
            brightness
        ]
    occupancy = grey / 255 if ros.negate else (255 - grey) / 255
    kinds = np.select(
        [occupancy <= ros.free_thresh, occupancy >= ros.occupied_thresh], [FREE, OCCUPIED], UNKNOWN
    )
    if ros.mode == "trinary" and not trusted and kinds[3 * _UNKNOWN_GREY] == FREE:
        kinds[3 * _UNKNOWN_GREY] = UNKNOWN
    pixels: Pixels = kinds.astype(np.uint8)[brightness]
    pixels[~opaque] = UNKNOWN
    return pixels


def _read_image(path: Path) -> tuple[NDArray[np.uint16], Flags2D]:
    """The sum of each pixel's red, green and blue, and whether it is opaque."""
    from PIL import Image, UnidentifiedImageError  # slow to import, and most runs have no map

    content = io.BytesIO(read_bytes(path, _MAX_BYTES))
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(content, formats=_FORMATS)
        _check_size(image.width, image.height, path)
        if image.mode.startswith("I"):  # 16 bits
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        red, green, blue, alpha = (np.asarray(band) for band in image.convert("RGBA").split())
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"has more than the limit of {MAX_PIXELS:,} pixels", path) from None
    except UnidentifiedImageError:
        raise InputError("is not a PNG, PGM, BMP, GIF, JPEG or TIFF image", path) from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"is a damaged image: {error}", path) from None
    return red.astype(np.uint16) + green + blue, alpha == 255


def _check_size(width: int, height: int, place: Path) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"has {width:,} x {height:,} pixels; the limit is {MAX_PIXELS:,}", place)


def _read_moving_ai(path: Path) -> Pixels:
    lines = [
        (n, line.strip())
        for n, line in enumerate(read_text(path, _MAX_BYTES).splitlines(), 1)
        if line.strip()
    ]
    header = dict(enumerate(line.lower().split() for _, line in lines[:4]))
    if ["map"] not in header.values():
        raise InputError("should begin with the lines 'type octile', 'height H', 'width W' and 'map'", path)
    rows = lines[list(header.values()).index(["map"]) + 1 :]
    sizes = {words[0]: words[-1] for words in header.values()}
    for key in ("height", "width"):
        if not re.fullmatch("0*[1-9][0-9]{0,8}", sizes.get(key, "")):
            raise InputError(f"the header needs a line such as '{key} 32'", path)
    width, height = int(sizes["width"]), int(sizes["height"])
    _check_size(width, height, path)
    if len(rows) != height:
        raise InputError(f"has {len(rows)} rows, but its header says {height}", path)
    for number, row in rows:
        if stranger := re.search("[^.GSE@OTWgseotw]", row):
            place = Place(path, number, stranger.start() + 1)
            raise InputError(
                f"unknown terrain {stranger[0]!r}; . G S E are free, and @ O T W are blocked", place
            )
        if len(row) != width:
            raise InputError(
                f"this row has {len(row)} cells, but the header says {width}", Place(path, number)
            )
    cells = np.frombuffer("".join(row for _, row in rows).upper().encode(), np.uint8).reshape(height, width)
    return np.where(np.isin(cells, list(b".GSE")), np.uint8(FREE), np.uint8(OCCUPIED))
