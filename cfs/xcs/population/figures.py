"""The figures that follow an XCS rule in a file."""

from dataclasses import dataclass, fields

from animat.cfs.rulefile import MAX_RULES, Figure, Rule

ORIGINS = ("file", "random", "covering", "genetic")
FIRST_FITNESS = 0.01
MAX_FITNESS = 1e6
MAX_PAYOFF = 1e150
MAX_COUNT = 10**15


@dataclass(frozen=True)
class Figures:
    prediction: float
    error: float
    fitness: float
    numerosity: int
    action_set_size: float
    experience: int
    time_stamp: int
    uses: int  # steps on which its action was taken as the best
    origin: int  # its place in ORIGINS
    protected: bool  # its last copy is never deleted or subsumed

    @classmethod
    def read(cls, rule: Rule) -> "Figures":
        rule.check_figures(NAMES)
        return cls(
            rule.number("prediction", 0.0, -MAX_PAYOFF, MAX_PAYOFF),
            rule.number("error", 0.0, 0, MAX_PAYOFF),
            rule.number("fitness", FIRST_FITNESS, 0, MAX_FITNESS),
            _whole(rule, "numerosity", 1, MAX_RULES),
            rule.number("action_set_size", 1.0, 1, 10 * MAX_RULES),
            _whole(rule, "experience", 0, MAX_COUNT),
            _whole(rule, "time_stamp", 0, MAX_COUNT),
            _whole(rule, "uses", 0, MAX_COUNT),
            rule.choice("origin", ORIGINS),
            rule.flag("protected"),
        )

    def written(self) -> dict[str, Figure]:
        figures = vars(self) | {"origin": ORIGINS[self.origin], "protected": "yes"}
        left_out = {name for name in ("uses", "protected") if not getattr(self, name)}
        return {name: figure for name, figure in figures.items() if name not in left_out}


NAMES = tuple(field.name for field in fields(Figures))


def _whole(rule: Rule, name: str, least: int, most: int) -> int:
    number = rule.number(name, least, least, most)
    if number != int(number):
        raise rule.refuse(f"{name} should be a whole number, not {number}", len(rule.text) + 1)
    return int(number)
