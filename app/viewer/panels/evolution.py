"""Pittsburgh evolution: every list's fitness by generation, the latest population, and a crossing."""

from collections.abc import Sequence

from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import brief, counted
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Tab
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.theme import (
    BODY,
    FAINT,
    GOLD,
    GOLD_INK,
    INK,
    INPUT,
    MUTED,
    PAPER,
    RULED,
    SMALL,
    STRONG,
    TINY,
    tint,
)
from animat.scenarios.runs.evolution import Evolution, Lineage

Generation = Sequence[tuple[float, int]]  # each list's fitness and its number of rules, the champion first


class EvolutionTab(Tab):
    title = "Evolution"

    def __init__(self, playback: Playback, training: Evolution) -> None:
        super().__init__(playback)
        self.training = training

    @property
    def lineage(self) -> Lineage:
        lineages = self.training.lineages
        return next((each for each in lineages if each.agent.name == self.session.agent.name), lineages[0])

    def draw(self, canvas: Canvas) -> None:
        box, x, lineage = canvas.box.inset(8, 4), self.draw_tabs(canvas), self.lineage
        history, last = [*lineage.history], lineage.settings.generations
        if not history:
            canvas.text("The first generation is being scored.", box.centre, BODY, MUTED, CENTRE)
            return
        fitness, size = history[-1][0]
        about = f"champion {len(history)} of {last}: {counted(size, 'rule')}, fitness {brief(fitness)}"
        canvas.text(about, (x, box.y + 11), SMALL, MUTED, width=box.right - x)
        plots = box.below(TITLE_ROW + 22).above(18).after(40)
        left = plots._replace(width=plots.width * 0.58)
        medians = [sorted(score for score, _ in generation)[len(generation) // 2] for generation in history]
        high = max(score for generation in history for score, _ in generation)
        low = min(0.0, *medians, high - 1e-9)  # lists that do worse are drawn at the bottom

        def y_of(score: float) -> float:
            return plots.bottom - max(score - low, 0) / (high - low) * plots.height

        for level in (low, high):
            canvas.rect(Box(plots.x, y_of(level), plots.width, 1), RULED)
            canvas.text(brief(level), (plots.x - 6, y_of(level)), TINY, MUTED, RIGHT)
        xs = [left.x + left.width * (number + 0.5) / last for number in range(len(history))]
        for across, generation in [*zip(xs, history)][:: 1 + len(history) // 100]:
            for down in {round(y_of(score) / 2) * 2 for score, _ in generation}:
                canvas.rect(Box(across - 1, down - 1, 2, 2), FAINT)
        canvas.line([*zip(xs, map(y_of, medians))], INK, 1.4)
        canvas.line([(across, y_of(generation[0][0])) for across, generation in zip(xs, history)], GOLD, 2)
        x = left.x + canvas.text("Fitness by generation:", (left.x, left.y - 14), SMALL, MUTED) + 8
        for name, ink in (("champion", GOLD_INK), ("median", INK), ("each list", FAINT)):
            x += canvas.text(name, (x, left.y - 14), SMALL, ink) + 10
        canvas.text(f"generation {last}", (left.right, left.bottom + 11), TINY, MUTED, RIGHT)
        right = plots.after(left.width + 24)
        _draw_population(canvas, right, history[-1], [y_of(score) for score, _ in history[-1]])


class CrossingTab(EvolutionTab):
    """Two rule lists and their child, as chromosomes with a gene for each rule."""

    title = "Crossing"

    def draw(self, canvas: Canvas) -> None:
        box, x, crossing = canvas.box.inset(8, 4), self.draw_tabs(canvas), self.lineage.breeder.crossing
        if not crossing:
            canvas.text("No lists have been crossed yet.", box.centre, BODY, MUTED, CENTRE)
            return
        canvas.text(
            "Each gene is a rule: point at one. Pause to keep this pair.",
            (x, box.y + 11),
            SMALL,
            MUTED,
            width=box.right - x,
        )
        mother, father, head, tail, child = crossing
        ends = len(father) - tail - 1
        joint = [GOLD] if len(child) == head + 1 + ends else [INPUT, INK]  # gold if cut within a rule
        rows = {
            "mother": (mother, [INPUT] * (head + 1) + [FAINT] * len(mother)),
            "father": (father, [FAINT] * tail + [INK] * len(father)),
            "child": (child, [INPUT] * head + joint + [INK] * ends),
        }
        area = box.below(TITLE_ROW + 6).above(20).after(56)
        pitch, height = min(area.width / max(len(genes) for genes, _ in rows.values()), 84), area.height / 3
        for row, (name, (genes, colours)) in enumerate(rows.items()):
            y = area.y + row * height
            canvas.text(name, (box.x, y + height / 2 - 4), STRONG)
            for place, (gene, colour) in enumerate(zip(genes, colours)):
                cell, words = (
                    Box(area.x + place * pitch, y, pitch - 2, height - 8),
                    self.session.view.wording(str(gene.classifier)),
                )
                canvas.rect(cell, colour, 4)
                canvas.text(words.action.split()[-1], cell.centre, TINY, PAPER, CENTRE, cell.width - 2)
                self.buttons.append((cell, Button("gene", lambda: None, words.sentence)))
        story = f"The child has the mother's rules 1 to {head + 1}, and the father's from {tail + 1} on."
        story += " Those two are crossed bit by bit into one." * (joint == [GOLD])
        canvas.text(story, (box.x, box.bottom - 10), SMALL, MUTED, width=box.width)


def _draw_population(canvas: Canvas, box: Box, generation: Generation, tops: Sequence[float]) -> None:
    """A bar for each list, in the order of their rank. The more rules it has, the darker it is."""
    pitch, sizes = box.width / len(generation), [size for _, size in generation]
    canvas.text(
        f"The population: {counted(len(generation), 'list')}, by rank", (box.x, box.y - 14), SMALL, MUTED
    )
    for rank, (size, top) in enumerate(zip(sizes, tops)):
        colour = tint(INK, 0.2 + 0.6 * (size - min(sizes)) / (max(sizes) - min(sizes) or 1)) if rank else GOLD
        canvas.rect(Box(box.x + rank * pitch, top - 1, max(pitch - 1, 1), box.bottom - top + 2), colour)
    key = f"darker lists have more rules: {min(sizes)} to {max(sizes)}"
    canvas.text(key, (box.right, box.bottom + 11), TINY, MUTED, RIGHT)
