"""The curves, under a heading and a key to the robots."""

from animat.app.viewer.canvas import RIGHT, Canvas
from animat.app.viewer.curves import MOST_LINES, draw_curves
from animat.app.viewer.panel import Panel
from animat.app.viewer.theme import HEADING, INK, MUTED, SMALL, TINY, robot_colour


class CurvesPanel(Panel):
    def draw(self, canvas: Canvas) -> None:
        session, box = self.session, canvas.box.inset(8, 4)
        used = canvas.text("Learning", (box.x, box.y + 12), HEADING) + 10
        used += canvas.text("counts are per 1,000 steps", (box.x + used, box.y + 12), SMALL, MUTED) + 12
        x, agents = box.right, session.simulation.agents[:MOST_LINES]
        for robot, agent in [*enumerate(agents)][::-1] if len(agents) > 1 else ():
            width = (box.width - used) / len(agents) - 18
            x -= canvas.text(agent.name, (x, box.y + 12), TINY, INK, RIGHT, width) + 7
            canvas.disc((x, box.y + 12), 3.5, robot_colour(robot))
            x -= 11
        most = 6 if box.height < 400 else 9
        draw_curves(canvas.part(box.below(26)), session.history, session.focus, most, [*session.marks])
