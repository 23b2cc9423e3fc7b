"""The lessons' stops come to pass."""

import pytest
from desks import Desk

from animat.app.viewer.learners.flow import PHASES
from animat.app.viewer.panels.gallery import PICTURES
from animat.scenarios.spec.tour import lessons


@pytest.mark.parametrize("name", lessons())
def test_each_stop_shows_what_it_waits_for(name):
    desk = Desk(str(lessons()[name]), bus=False)
    session, dashboard = desk.session, desk.dashboard
    assert (PICTURES / f"{name}.png").exists()
    for number, stop in enumerate(desk.simulation.scenario.tour):
        if stop.at > 50_000:  # too slow to wait for
            return
        desk.push(str(number + 1), dashboard.tour)
        desk.until(lambda: desk.playback.paused, 6000)
        assert desk.lab.other_settings == stop.versus
        step = session.latest.step
        assert step == stop.at or (stop.until and stop.at < step < stop.at + 3000)
        assert not stop.phase or PHASES[session.phase] == stop.phase
        assert (dashboard.bus in dashboard.places) == (stop.show not in ("robot", "map"))
        assert stop.until != "turn" or session.why().reasons
        assert stop.until != "collision" or session.latest.failed
        assert stop.until != "birth" or session.births[-1].step == step
