"""The learning curves, under a heading and a key to the robots or runs."""

from animat.app.viewer.drawing.canvas import RIGHT, Canvas
from animat.app.viewer.panels.charts import Line, draw_charts
from animat.app.viewer.panels.panel import Panel
from animat.app.viewer.theme import HEADING, INK, MUTED, SMALL, TINY

MOST_LINES = 8


class CurvesPanel(Panel):
    def draw(self, canvas: Canvas) -> None:
        session, box, lines = self.session, canvas.box.inset(8, 4), self.lines()
        used = canvas.text("Learning", (box.x, box.y + 12), HEADING) + 10
        used += canvas.text("counts are per 1,000 steps", (box.x + used, box.y + 12), SMALL, MUTED) + 12
        x = box.right
        for line in lines[::-1] if len(lines) > 1 else ():
            x -= (
                canvas.text(
                    line.name, (x, box.y + 12), TINY, INK, RIGHT, (box.width - used) / len(lines) - 18
                )
                + 7
            )
            canvas.disc((x, box.y + 12), 3.5, line.colour)
            x -= 11
        if len(self.lab.sessions) == 1:
            lines.sort(key=lambda line: line.robot != session.focus)
        most = 3 if box.height < 300 else 4 if box.height < 400 else 6 if box.height < 560 else 9
        last = max(each.replay.furthest for each in self.lab.sessions)
        draw_charts(canvas.part(box.below(26)), lines, most, session.marks(), last)

    def lines(self) -> list[Line]:
        """The inspected robot of each of two runs, or else the robots of the one."""
        sessions, session = self.lab.sessions, self.session
        if len(sessions) > 1:
            return [Line(s.label, s.picture.colour(s.focus), s.history, s.focus) for s in sessions]
        agents = session.simulation.agents
        robots = sorted({*range(min(len(agents), MOST_LINES)), session.focus})
        return [Line(agents[n].name, session.picture.colour(n), session.history, n) for n in robots]
