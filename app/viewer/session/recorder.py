"""How whoever steps a simulation keeps its recording in step."""

import math
from typing import Protocol


class Recorder(Protocol):
    """Take at most `steps_to_frame` steps at a time, and then call `keep_up`."""

    def steps_to_frame(self) -> float: ...

    def keep_up(self) -> None: ...


class NoRecorder:
    def steps_to_frame(self) -> float:
        return math.inf

    def keep_up(self) -> None:
        pass
