"""Controllers with one planted flaw each, beside the same controllers without it."""

from dataclasses import dataclass, field
from pathlib import Path

from animat.scenarios import load

PLUGINS = Path(__file__).with_name("flawed_plugins.py")

OPEN = "front-left is clear AND front is clear AND front-right is clear"
FLANKS = "left-front is not very near AND right-front is not very near"
DODGE = (
    f"{OPEN} AND {FLANKS} THEN forward",
    "last action is turn left THEN turn left",
    "last action is turn right THEN turn right",
    "front-left is not clear THEN turn right",
    "left-front is very near THEN turn right",
    "anything THEN turn left",
)
ONE_WAY = (DODGE[0], "right-front is very near THEN turn left", DODGE[-1])
SEEK = (
    f"target is to the left AND last action is not turn right AND {OPEN} AND left-front is clear "
    "AND left-side is clear THEN turn left",
    f"target is to the right AND last action is not turn left AND {OPEN} AND right-front is clear "
    "AND right-side is clear THEN turn right",
    *DODGE,
)
RAW = {"robot.detectors.0.raw": True}
SLOW = {"randomise": {"robot.latency": [0, 0.3]}}


@dataclass(frozen=True)
class Flaw:
    """Each controller is a list of rules, of which the first that matches decides, or a plug-in's keys."""

    name: str
    flawed: tuple[str, ...] | dict
    sound: tuple[str, ...] | dict = DODGE
    scenario: str = "avoid"
    keys: dict = field(default_factory=dict)

    @property
    def is_plugin(self):
        return isinstance(self.flawed, dict)

    def controller(self, folder, sound=False):
        """The overrides that choose one of the two. A rule file is written in the folder."""
        given = self.sound if sound else self.flawed
        if self.is_plugin:
            options = {key: value for key, value in given.items() if key != "kind"}
            return {
                "controller": None,
                "controller.kind": given["kind"],
                "controller.options": options or None,
            }
        file = Path(folder, "sound.rules" if sound else "flawed.rules")
        file.write_text("".join(f"{number} IF {rule}\n" for number, rule in enumerate(given, 1)))
        return {"controller.rules": str(file)}

    def load(self, folder, sound=False):
        return load(self.scenario, self.keys | self.controller(folder, sound))


def changed(rules, old, new):
    assert any(old in rule for rule in rules)
    return tuple(rule.replace(old, new) for rule in rules)


def posts(least, most, count=6):
    return {
        "world.obstacles": [{"kind": "scatter", "shape": "circle", "count": count, "size": [least, most]}]
    }


HEMMED = "left-side is not clear AND right-side is not clear AND front is not clear"
SLOT = "front-left is clear AND front-right is clear AND last action is forward"
BETWEEN = "left-side is not clear AND right-side is very near"
FLAWS = (
    Flaw(
        "blind on its left",
        changed(changed(DODGE, "front-left is clear AND ", ""), " AND left-front is not very near", ""),
    ),
    Flaw(
        "blind in one sector, among posts",
        changed(DODGE, "front-left is clear AND ", ""),
        keys=posts(0.1, 0.3),
    ),
    Flaw(
        "blind straight ahead, among posts", changed(DODGE, " front is clear AND", ""), keys=posts(0.11, 0.4)
    ),
    Flaw("no turn latch", (DODGE[0], *DODGE[3:])),
    Flaw(
        "swaps the sides in one rule",
        changed(ONE_WAY, "near THEN turn left", "near THEN turn right"),
        ONE_WAY,
    ),
    Flaw(
        "drives on in a dead end",
        (f"{HEMMED} AND front-left is clear AND last action is forward THEN forward", *DODGE),
    ),
    Flaw(
        "never turns right to its goal",
        (SEEK[0], *DODGE),
        SEEK,
        "goal",
        {"world.line_of_sight": False},
    ),
    Flaw("too little margin for latency", changed(DODGE, " is clear", " is not very near"), keys=SLOW),
    Flaw(
        "plug-in, blind to its front-right sector",
        {"kind": "dodger", "blind": "front-right"},
        {"kind": "dodger"},
        keys=posts(0.1, 0.3),
    ),
    Flaw("plug-in, gives up turning in a dead end", {"kind": "dodger", "patience": 16}, {"kind": "dodger"}),
    Flaw("plug-in, loses its latch in a long turn", {"kind": "dodger", "latch": 13}, {"kind": "dodger"}),
    Flaw(
        "plug-in, averages its ranges",
        {"kind": "ranger", "averages": True},
        {"kind": "ranger"},
        keys=posts(0.1, 0.3) | RAW,
    ),
)
RARE = (
    Flaw("blind straight ahead, among thick posts", FLAWS[2].flawed, keys=posts(0.2, 0.5)),
    Flaw("blind in one sector, among thick posts", FLAWS[1].flawed, keys=posts(0.175, 0.5)),
    Flaw("drives on in a narrow dead end", (f"{HEMMED} AND {SLOT} THEN forward", *DODGE)),
    Flaw(
        "loses its latch between two walls",
        (
            DODGE[0],
            f"{BETWEEN} AND last action is turn left THEN turn right",
            f"{BETWEEN} AND last action is turn right THEN turn left",
            *DODGE[1:],
        ),
    ),
)
