"""Keys that do nothing in their scenario, such as a beacon with nothing to point at.

A stored scenario must keep opening, so a run goes on with a notice. Whatever gives a verdict refuses them.
"""

from animat.files.errors import InputError, notice
from animat.files.settings import Violation
from animat.scenarios.spec.schema import Scenario


def idle_keys(scenario: Scenario) -> list[Violation]:
    robots = {name: member.robot for name, member in scenario.members.items()}
    found: list[Violation] = []
    for key, cause in scenario.world.idle_keys(robots):
        of_a_robot = key[:1] == ("robots",) and len(key) > 1
        found.append((scenario.key_of(str(key[1]), "robot", *key[2:]) if of_a_robot else key, cause))
    return found


def notice_idle(scenario: Scenario) -> None:
    try:
        refuse_idle(scenario)
    except InputError as error:
        notice(str(error))


def refuse_idle(scenario: Scenario) -> None:
    scenario.refuse(idle_keys(scenario))
