"""Payments: as two columns of figures that add up to the same total, or as arrows from payer to payee."""

import math
from collections.abc import Callable, Sequence

from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import adding_up, brief, counted, fixed
from animat.app.viewer.learners.flow import Account, Transfer
from animat.app.viewer.theme import FAINT, GOLD, GOLD_INK, HARM, INK, MUTED, SMALL, STRONG, TINY, tint

ROW = 17
TITLE = 22
PARTY, ARROW, TRANSFER_ROW = 66, 76, 25
LEAST_HEIGHT = TITLE + 6 * ROW + 8


def decimals_for(account: Account) -> int:
    """Enough to give the total three digits, and not so many that the largest term has more than six."""
    largest = max((abs(amount) for _, amount in account.terms), default=0) or 1
    wanted = 2 - math.floor(math.log10(abs(account.total) or largest))
    return max(0, min(wanted, 5 - math.floor(math.log10(largest)), 6))


def rounded_terms(account: Account) -> list[tuple[str, float]]:
    amounts = adding_up([amount for _, amount in account.terms], account.total, decimals_for(account))
    return [(name, amount) for (name, _), amount in zip(account.terms, amounts)]


def rounded_shares(account: Account, most: int) -> list[float]:
    """The first few shares and, if there are more, the rest together."""
    amounts = [share.amount for share in account.shares[:most]]
    if not account.shares_add_up:
        return amounts
    amounts += [account.total - sum(amounts)] * (account.size > len(amounts))
    return adding_up(amounts, account.total, decimals_for(account))


def draw_account(canvas: Canvas, box: Box, account: Account, selects: Callable[[Box, int], None]) -> None:
    canvas.rect(box, tint(GOLD, 0.07), 8, tint(GOLD, 0.5))
    inner, decimals = box.inset(10, 3), decimals_for(account)
    canvas.text(account.title, (inner.x, inner.y + TITLE / 2), STRONG, width=inner.width)
    left = inner.below(TITLE)._replace(width=min(inner.width * 0.5, 262))
    right = inner.below(TITLE).after(left.width + 26)
    fitting = int((right.height - 4) // ROW) - 1
    shares = account.shares[: fitting - (account.size > fitting)]
    names = [f"rule {share.rule}" if share.rule else share.remark for share in shares]
    names += [f"{counted(account.size - len(shares), 'other rule')}"] * (account.size > len(shares))
    rows = max(len(names), len(account.terms))
    _draw_column(canvas, left, rounded_terms(account), decimals)
    _draw_total(canvas, left.below(rows * ROW), account.total_name, account.total, decimals)
    _draw_column(canvas, right, [*zip(names, rounded_shares(account, len(shares)))], decimals)
    for row, share in enumerate(shares):
        if share.rule:
            line = Box(right.x - 3, right.y + row * ROW, right.width + 6, ROW)
            canvas.text(share.remark, (right.x + 74, line.centre[1]), TINY, MUTED, width=right.width - 130)
            selects(line, share.rule)
    if not account.shares_add_up and len(names) > len(shares):
        canvas.text(names[-1], (right.x, right.y + (len(shares) + 0.5) * ROW))
    total = account.total if account.shares_add_up else None
    _draw_total(canvas, right.below(rows * ROW), account.shares_name, total, decimals)
    y = left.y + (rows + 0.5) * ROW + 3
    canvas.arrow([(left.right + 5, y), (right.x - 5, y)], GOLD)


def _draw_column(canvas: Canvas, box: Box, lines: Sequence[tuple[str, float]], decimals: int) -> None:
    for row, (name, amount) in enumerate(lines):
        y = box.y + (row + 0.5) * ROW
        used = canvas.text(fixed(amount, decimals), (box.right, y), SMALL, HARM if amount < 0 else INK, RIGHT)
        canvas.text(name, (box.x, y), SMALL, INK, width=box.width - used - 4)


def _draw_total(canvas: Canvas, box: Box, name: str, total: float | None, decimals: int) -> None:
    canvas.rect(Box(box.x, box.y + 1, box.width, 1), FAINT)
    y = box.y + ROW / 2 + 3
    canvas.text(name, (box.x, y), STRONG)
    if total is not None:
        figure = fixed(round(total * 10**decimals) / 10**decimals, decimals)
        canvas.text(figure, (box.right, y), STRONG, HARM if total < 0 else GOLD_INK, RIGHT)


def draw_transfers(canvas: Canvas, box: Box, transfers: Sequence[Transfer]) -> None:
    fitting = int(box.height // TRANSFER_ROW)
    shown = transfers[: fitting - (len(transfers) > fitting)]
    for row, (payer, payee, amount, reason) in enumerate(shown):
        y, ink = box.y + (row + 0.5) * TRANSFER_ROW, HARM if amount < 0 else GOLD_INK
        for x, party in ((box.x, payer), (box.x + PARTY + ARROW, payee)):
            pill, is_rule = Box(x, y - 10, PARTY, 20), isinstance(party, int)
            canvas.rect(pill, tint(GOLD if is_rule else FAINT, 0.18), 10)
            canvas.text(f"{'rule ' * is_rule}{party}", pill.centre, STRONG, INK, CENTRE, PARTY - 4)
        canvas.arrow([(box.x + PARTY + 3, y + 5), (box.x + PARTY + ARROW - 3, y + 5)], GOLD, 1.2)
        canvas.text(brief(amount), (box.x + PARTY + ARROW / 2 - 3, y - 4), STRONG, ink, CENTRE)
        x = box.x + 2 * PARTY + ARROW + 8
        canvas.text(reason, (x, y), TINY, MUTED, width=box.right - x)
    if more := len(transfers) - len(shown):
        canvas.text(f"and {more} more", (box.x, box.y + (len(shown) + 0.5) * TRANSFER_ROW), TINY, MUTED)
