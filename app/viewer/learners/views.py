"""Find the view that a kind of learner registered as its `panel`."""

import pkgutil

from animat.app.viewer.learners.view import View
from animat.cfs.kinds import KINDS
from animat.scenarios.runs.simulation import Simulation


def view_of(simulation: Simulation, robot: int) -> View:
    """Rules that were bred are shown by the view of the learner that runs them."""
    kind = KINDS.get(simulation.members[robot].controller.kind)
    panel = KINDS[kind.evolves or kind.name].panel if kind else None
    view: type[View] = pkgutil.resolve_name(panel) if isinstance(panel, str) else panel or View
    return view(simulation, robot)
