"""Measure, shorten, wrap and render text, in pixels. The same words recur, so all of it is cached."""

import bisect
import math
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

import pygame

from animat.app.viewer.theme import Colour, Type

LONGEST = 400  # characters that one line could ever show


def font_path(face: str) -> str:
    return str(files("pygame_gui.data") / f"{face}.ttf")


@lru_cache(64)
def font_for(style: Type, scale: float) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(font_for.cache_clear)  # anyone's pygame.quit() spoils every open font
    return pygame.Font(font_path(style.face), max(1, round(style.size * scale)))


@lru_cache(768)
def rendered(text: str, font: pygame.Font, colour: Colour) -> pygame.Surface:
    return font.render(text, True, colour)


@lru_cache(4096)
def shortened(text: str, font: pygame.Font, width: int) -> str:
    text = text[:LONGEST]
    if font.size(text)[0] <= width:
        return text
    fitting = bisect.bisect(range(len(text)), width, key=lambda end: font.size(text[:end] + "…")[0])
    return text[: fitting - 1].rstrip() + "…" if fitting > 1 else ""


@lru_cache(1024)
def wrapped(text: str, font: pygame.Font, width: int, most: int) -> tuple[str, ...]:
    """At most so many lines. The last holds all that is left over."""
    lines: list[str] = []
    for word in text[: LONGEST * most].split(" "):
        if lines and (len(lines) >= most or font.size(f"{lines[-1]} {word}")[0] <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)


def brief(value: float, signed: bool = False) -> str:
    """About three digits: 0.0312, 12.5, 840, 12.5k."""
    sign, size = "\N{MINUS SIGN}" if value < 0 else "+" * (signed and value > 0), abs(value)
    for unit, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 0.9995 * unit <= size < 1e12 and size >= 9999.5:
            return f"{sign}{size / unit:.3g}{letter}"
    if 99.95 <= size < 1e4:
        return f"{sign}{size:,.0f}"
    return sign + (f"{size:.3g}" if size >= 0.1 else f"{size:.2g}") if size >= 1e-4 else "0"


def adding_up(amounts: Sequence[float], total: float, decimals: int) -> list[float]:
    """The amounts, each rounded up or down so that they still add up to the rounded total."""
    exact = [amount * 10**decimals for amount in amounts]
    whole = [math.floor(amount) for amount in exact]
    short = round(total * 10**decimals) - sum(whole)
    for place in sorted(range(len(exact)), key=lambda n: whole[n] - exact[n])[: max(short, 0)]:
        whole[place] += 1
    return [amount / 10**decimals for amount in whole]


def fixed(value: float, decimals: int) -> str:
    """With its sign and so many decimals, for a column of figures."""
    return f"{value:+z,.{decimals}f}".replace("-", "\N{MINUS SIGN}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def decimals_of(value: float) -> int:
    """The decimals that give a figure three digits, up to five."""
    return max(0, min(2 - math.floor(math.log10(abs(value))), 5)) if value else 0


def round_up(value: float) -> float:
    """The next round number, for the end of an axis."""
    if value <= 0:
        return 0.0
    power = 10.0 ** math.floor(math.log10(value))
    return min(n * power for n in (1, 2, 3, 5, 10) if n * power >= value * (1 - 1e-9))
