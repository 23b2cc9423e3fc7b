"""The selected rule in full, with buttons to change it."""

from functools import partial

from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas
from animat.app.viewer.learners.wording import Wording
from animat.app.viewer.panels.conditions import InBits
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Panel
from animat.app.viewer.panels.rule_diagram import draw_diagram
from animat.app.viewer.session import rule_editing
from animat.app.viewer.theme import BODY, HEADING, MUTED, SMALL
from animat.cfs.rulefile import Rule


class RuleCard(Panel):
    def draw(self, canvas: Canvas) -> None:
        session, box = self.session, canvas.box.inset(8, 4)
        number, rules = session.selected or 0, session.view.rules()
        canvas.text(f"Rule {number}", (box.x, box.y + 12), HEADING)
        slot = rules.slot(number) if rules else None
        rule = rules.rule_in(slot) if rules and slot is not None else None
        buttons, words, figures = [], self._as_last_seen(number), "It has been removed."
        if rules and rule and slot is not None:
            buttons, words = self._buttons(rule, bool(rules.protected[slot])), rules.words(slot)
            figures = ", ".join(f"{name} {rules.cell(name, slot)}" for name in rules.columns)
        close = Button("Close", partial(setattr, session, "selected", None), "Back to the table (Esc).")
        self.button_row(canvas, box.right, box.y, [*buttons, close])
        if words:
            self._draw_rule(canvas, box.below(TITLE_ROW + 2), words, figures)
        else:
            canvas.text(figures, box.centre, BODY, MUTED, CENTRE)

    def _buttons(self, rule: Rule, protected: bool) -> list[Button]:
        lab, kept = self.lab, "A protected rule is never removed by the learner."
        return [
            Button(
                "Edit",
                partial(rule_editing.ask_to_change, lab, rule),
                "Retype it, or give figures as name=value.",
            ),
            Button("Protect", partial(rule_editing.protect, lab, rule, not protected), kept, protected),
            Button(
                "Switch off", partial(rule_editing.switch_off, lab, rule), "Take it off the list for now."
            ),
        ]

    def _as_last_seen(self, number: int) -> Wording | None:
        """A rule that has just been removed may be the very one that the user is looking for."""
        flow = self.session.flow()
        seen = {
            partner.rule: partner.words for pool in (flow.pools if flow else ()) for partner in pool.partners
        }
        if flow and (cycle := self.session.cycle) and cycle.rules_before:
            wording = cycle.rules_before.wording
            seen |= {rule: wording(text) for rule, text in cycle.rules_before.removed.items()}
        for birth in self.session.births:
            seen |= {birth.rule: birth.words, **dict(birth.parents)}
        return seen.get(number)

    def _draw_rule(self, canvas: Canvas, box: Box, words: Wording, figures: str) -> None:
        side, flow = min(1.25 * box.height, box.width * 0.36), self.session.flow()
        if draw_diagram(canvas, box.after(box.width - side), self.session, words):
            box = box._replace(width=box.width - side - 14)
        bits = InBits(
            canvas, box.width - 30, self.session.view.layout, flow.messages if flow else (), [words]
        )
        below = bits.header_height + bits.height(words) + canvas.height_of(figures, box.width) + 16
        style = BODY if canvas.height_of(words.sentence, box.width, BODY) < box.height - below else SMALL
        box = box.below(canvas.paragraph(words.sentence, box.above(below), style) + 8)
        if bits.fits(words):
            bits.draw_header(box.x + 30, box.y)
            canvas.text("list" * bool(bits.header_height), (box.x, box.y + 8), SMALL, MUTED)
            box = box.below(bits.header_height)
        canvas.text("rule", (box.x, box.y + 8), SMALL, MUTED)
        bits.draw(box.after(30), words)
        canvas.paragraph(figures, box.below(bits.height(words) + 8), SMALL, MUTED)
