"""Start a loop again on another seed, in place: far quicker than building it."""

from animat.interfaces.loop import Loop
from animat.jit.random import Stream
from animat.jit.rewind import Mark, calls_python, reachable


class Restart:
    """Make it before the first step, for controllers that draw nothing from the seed as they are built."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        in_world = {id(state) for state in reachable(loop.world)}
        self._streams = [s for s in reachable(loop) if isinstance(s, Stream) and id(s) not in in_world]
        # A plug-in may keep anything anywhere.
        modules = (part for a in loop.agents for part in (*a.detectors, *a.effectors, a.reward))
        plain = not any(map(calls_python, modules)) and not any(
            calls_python(a.controller, "decide") for a in loop.agents
        )
        self._mark = Mark(loop, without=loop.world) if plain else None

    def reseed(self, seed: int) -> bool:
        """Make it what this seed would build. False means that it cannot be, and must be thrown away."""
        if self._mark is None:
            return False
        self._mark.rewind()
        for stream in self._streams:
            stream.reseed(seed)
        return self.loop.world.reseed(seed)
