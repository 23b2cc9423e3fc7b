"""Frames into a GIF, an MP4 or a PNG, written whole."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from PIL import Image

from animat.app.viewer import theme
from animat.files.errors import InputError
from animat.files.writing import whole

FRAME_MILLISECONDS = 70
LAST_FRAME_MILLISECONDS = 2000

AddFrame = Callable[[Image.Image], None]


def writer_for(path: Path, size: tuple[int, int]) -> AbstractContextManager[AddFrame]:
    """Gives a function that takes each frame. The file appears when the block ends."""
    writers = {".gif": _gif(path), ".mp4": _mp4(path, size), ".png": _png(path)}
    if path.suffix.lower() not in writers:
        raise InputError("cannot be recorded: its name should end in .gif, .mp4 or .png", path)
    return writers[path.suffix.lower()]


@contextmanager
def _png(path: Path) -> Iterator[AddFrame]:
    frames: list[Image.Image] = []
    yield frames.append
    with whole(path) as draft:
        frames[-1].save(draft)


@contextmanager
def _gif(path: Path) -> Iterator[AddFrame]:
    frames: list[Image.Image] = []
    palette = _palette()
    yield lambda frame: frames.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [LAST_FRAME_MILLISECONDS]
    with whole(path) as draft:
        frames[0].save(draft, save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _palette() -> Image.Image:
    """One palette for every frame, so that what stands still neither flickers nor takes up room."""
    hues = [
        theme.INK,
        theme.SOLID,
        theme.GOLD,
        theme.HARM,
        *theme.TAGS.values(),
        *map(theme.robot_colour, range(6)),
    ]
    colours = [theme.PAPER, theme.DESK, theme.FLOOR, theme.RULED, theme.FAINT, theme.MUTED, theme.GOLD_INK]
    strengths = (0.09, 0.17, 0.27, 0.4, 0.55, 0.7, 0.85, 1)
    colours += [theme.tint(hue, strength, theme.FLOOR) for hue in hues for strength in strengths]
    colours += [theme.tint(theme.INPUT, strength, theme.SOLID) for strength in (0.09, 0.4, 0.75)]
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours for channel in colour])
    return image


@contextmanager
def _mp4(path: Path, size: tuple[int, int]) -> Iterator[AddFrame]:
    try:
        from imageio_ffmpeg import write_frames
    except ImportError:
        raise InputError("needs the `video` extra: pip install imageio-ffmpeg", path) from None

    rate = 1000 / FRAME_MILLISECONDS
    with whole(path) as draft, closing(write_frames(draft, size, fps=rate, macro_block_size=2)) as encoder:
        encoder.send(None)
        yield lambda frame: encoder.send(frame.tobytes())
