"""How far compiling has got. This imports nothing heavy, so that a window can ask while it waits."""

_PARTS = {"animat.cfs": "the learner", "animat.interfaces.loop": "the loop"}
_latest = ("", 0.0)


def now() -> tuple[str, float]:
    """What is being compiled, and roughly the share that is done. The words are empty until something is."""
    return _latest


def report(kernel: str, share: float) -> None:
    global _latest
    part = next((words for module, words in _PARTS.items() if kernel.startswith(module)), "the world")
    _latest = f"Compiling {part}", max(share, _latest[1])
