"""What is in an arena, as plain shapes. The window and the report both draw these, and nothing else."""

from dataclasses import dataclass
from typing import Literal

from animat.sim.geometry.shapes import Outline

Fixed = Literal["marking", "region", "goal", "own goal", "obstacle"]
Loose = Literal["mover", "food", "place", "thing", "chaser", "load", "carried", "puck", "reach", "lamp"]


@dataclass(frozen=True)
class Figure:
    role: Fixed | Loose
    outline: Outline
    name: str = ""  # to write beside it
    tone: int = 0  # figures of one role and tone have one colour. An own goal's tone is its robot's number


def disc(x: float, y: float, radius: float) -> Outline:
    return Outline(((x, y),), radius)
