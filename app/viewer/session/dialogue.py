"""What a window tells its user, and asks."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    """A line for the user to type. It stays open while `answer` raises InputError."""

    title: str
    text: str | None  # None if one key answers it, with "yes" or "no"
    answer: Callable[[str], object]


class Dialogue:
    def __init__(self) -> None:
        self.notice, self.notice_until = "", 0.0
        self.refused = False  # the notice says why something was not done
        self.question: Question | None = None

    def say(self, notice: str, refused: bool = False) -> None:
        self.refused = refused
        self.notice, self.notice_until = " ".join(notice.split()), time.perf_counter() + 5 + len(notice) / 15

    def ask(self, title: str, text: str | None, answer: Callable[[str], object]) -> None:
        self.question, self.notice = Question(title, text, answer), ""
