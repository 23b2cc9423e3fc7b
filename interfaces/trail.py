"""A robot's recent steps, and a hash of all of them."""

from animat.interfaces.metrics import WINDOW
from animat.interfaces.world import Status
from animat.jit.arrays import Flags, Floats2D, flags, floats
from animat.jit.bits import float_to_word, mix, wrapping_add, wrapping_multiply
from animat.jit.state import State

COLUMNS = ("x", "y", "heading", "command", "reward", "bumped", "ended")
X, Y, HEADING, COMMAND, REWARD, BUMPED, ENDED = range(len(COLUMNS))


class Trail(State):
    saved = ("steps", "digest", "explored", "explored_steps", "explored_collisions")

    steps: Floats2D  # a ring: step n, counted from 0, is row n % WINDOW
    digest: int
    explored: Flags  # a ring like `steps`: whether each command was drawn at random, in order to learn
    explored_steps: int  # how many such steps there have been
    explored_collisions: int  # how many of them ended in a collision

    def __init__(self) -> None:
        self.steps, self.explored = floats(WINDOW, len(COLUMNS)), flags(WINDOW)

    def extend(self, step: int, status: Status, command: int, reward: float) -> None:
        steps, row = self.steps, step % WINDOW
        steps[row, X], steps[row, Y], steps[row, HEADING] = status.x, status.y, status.heading
        steps[row, COMMAND], steps[row, REWARD] = command, reward
        steps[row, BUMPED], steps[row, ENDED] = status.bumped, status.terminated or status.truncated
        digest = self.digest
        for column in range(len(COLUMNS)):
            digest = wrapping_add(wrapping_multiply(digest, 31), float_to_word(steps[row, column]))
        self.digest = mix(digest)

    def note_exploring(self, step: int, explored: bool, bumped: bool) -> None:
        self.explored[step % WINDOW] = explored
        self.explored_steps += int(explored)
        self.explored_collisions += int(explored & bumped)
