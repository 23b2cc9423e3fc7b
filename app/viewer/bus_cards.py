"""The cards of the bus panel: a message, a rule and an option."""

from animat.app.viewer.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.flow import Bidder, Note, Option
from animat.app.viewer.lettering import brief
from animat.app.viewer.theme import (
    CODE,
    FAINT,
    GOLD_INK,
    HARM,
    INK,
    MUTED,
    PAPER,
    RULED,
    SMALL,
    STRONG,
    TAGS,
    TINY,
    Colour,
    tint,
)

BIT_ROW = 17
BIT_ROWS = 2
NARROWEST_DIGIT = 9.0


def bits_height(count: int, width: float) -> float:
    return BIT_ROW * (1 if count * NARROWEST_DIGIT <= width else BIT_ROWS)


def draw_bits(canvas: Canvas, box: Box, tag: str, payload: str, colour: Colour) -> None:
    """The tag on solid colour, then a cell a bit. Too many for digits become a bar code."""
    bits, rows = tag + payload, max(1, round(box.height / BIT_ROW))
    across = max(1, -(-len(bits) // rows))
    pitch = min(box.width / across, 12)
    for place, bit in enumerate(bits):
        cell = Box(box.x + place % across * pitch, box.y + place // across * BIT_ROW, pitch, BIT_ROW - 2)
        ground = colour if place < len(tag) else tint(colour, {"1": 0.42, "0": 0.12}.get(bit, 0.03))
        canvas.rect(cell._replace(width=pitch - (pitch > 4)), ground)
        if pitch >= 7:
            ink = PAPER if place < len(tag) else INK if bit == "1" else FAINT if bit == "#" else MUTED
            canvas.text(bit, (cell.centre[0] - 0.5, cell.centre[1]), CODE, ink, CENTRE)


def draw_note(canvas: Canvas, box: Box, note: Note) -> None:
    colour, inner = TAGS[note.role], box.inset(6)
    canvas.rect(box, PAPER, 6, tint(colour, 0.55))
    bits = min(bits_height(len(note.tag + note.payload), inner.width), inner.height + 2)
    draw_bits(canvas, inner._replace(height=bits), note.tag, note.payload, colour)
    if inner.height - bits > 12:
        canvas.paragraph(note.meaning, inner.below(bits + 1), SMALL)


def draw_source(canvas: Canvas, box: Box, note: Note) -> None:
    canvas.rect(box, TAGS[note.role], box.height / 2)
    canvas.text(note.source, box.centre, TINY, PAPER, CENTRE, box.width - 6)


def draw_bar(canvas: Canvas, track: Box, share: float, colour: Colour) -> None:
    """A negative share is drawn in the colour of harm."""
    canvas.rect(track, tint(FAINT, 0.25), 2)
    if length := min(abs(share), 1) * track.width:
        canvas.rect(track._replace(width=max(length, 1.5)), colour if share > 0 else HARM, 2)


def draw_bidder(
    canvas: Canvas,
    box: Box,
    bidder: Bidder,
    greatest: float | None,
    decided: bool,
    paid: bool,
    selected: bool,
) -> None:
    """With no `greatest` value to measure its bar against, it has not bid yet."""
    colour, active = TAGS[bidder.role], decided and bidder.active
    edge = INK if selected else colour if active else RULED
    canvas.rect(box, tint(colour, 0.1) if active else PAPER, 6, edge)
    upper, lower, left, right = box.y + 11, box.bottom - 10.5, box.x + 8, box.right - 8
    faded = (decided and not active) or (greatest is not None and not bidder.won)
    used = canvas.text(f"#{bidder.rule}", (left, upper), TINY, MUTED) + 7
    track = Box(right - 42 - box.width * 0.2, upper - 3.5, box.width * 0.2, 7)
    ink = MUTED if faded else tint(INK, 0.15, colour)
    canvas.text(bidder.words.deed, (left + used, upper), STRONG, ink, width=track.x - left - used - 4)
    if greatest is not None:
        draw_bar(canvas, track, bidder.value / greatest, FAINT if faded else colour)
        canvas.text(brief(bidder.value), (right, upper), SMALL, MUTED if faded else INK, RIGHT)
    if paid and bidder.change:
        canvas.text(bidder.change, (left, lower), TINY, GOLD_INK, width=right - left)
    else:
        words = f"if {bidder.words.condition}"
        canvas.text(words, (left, lower), TINY, MUTED if faded else INK, width=right - left)


def draw_option(canvas: Canvas, box: Box, option: Option, greatest: float | None, decided: bool) -> None:
    colour, chosen = TAGS[option.role], decided and option.chosen
    canvas.rect(box, colour if chosen else PAPER, 6, colour if chosen else tint(colour, 0.4))
    inner, ink, style = box.inset(8, 0), PAPER if chosen else INK, STRONG if chosen else SMALL
    if greatest is None or option.value is None:
        canvas.text(option.name, (inner.x, box.centre[1]), style, ink, width=inner.width)
        return
    roomy, share = box.height >= 34, option.value / greatest
    y = box.y + 12 if roomy else box.centre[1] - 2
    used = canvas.text(brief(option.value), (inner.right, box.bottom - 11 if roomy else y), TINY, ink, RIGHT)
    canvas.text(option.name, (inner.x, y), style, ink, width=inner.width - (0 if roomy else used + 3))
    track = (
        Box(inner.x, box.bottom - 14, inner.width - 44, 6)
        if roomy
        else inner.below(box.height - 6)._replace(height=3)
    )
    if chosen:
        canvas.rect(track, tint(colour, 0.7), 2)
        canvas.rect(track._replace(width=abs(share) * track.width), PAPER, 2)
    else:
        draw_bar(canvas, track, share, colour)
