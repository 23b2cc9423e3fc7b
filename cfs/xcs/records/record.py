"""What happened in one cycle, for the viewer, `animat step` and traces."""

from dataclasses import dataclass

from animat.cfs.births import Birth, Death
from animat.files.display import Displayable


@dataclass(frozen=True, repr=False)
class XcsRecord(Displayable):
    """Rules are named by their permanent ids."""

    situation: str  # the bits that were matched
    readings: tuple[float, ...]
    actions: tuple[str, ...]  # in words
    prediction_array: tuple[float | None, ...]  # for each action; None if no rule advocates it
    action: int | None  # the chosen one's place in both; None only when explaining an unmatched input
    amounts: tuple[float, ...]  # its real amounts, if it has any
    at_random: bool = False
    match_set: tuple[int, ...] = ()
    action_set: tuple[int, ...] = ()
    births: tuple[int, ...] = ()
    deaths: tuple[int, ...] = ()
    born: tuple[Birth, ...] = ()  # the same births and deaths, in full
    died: tuple[Death, ...] = ()

    @property
    def active(self) -> tuple[int, ...]:
        """The rules that acted, under the name that every learner's record gives them."""
        return self.action_set
