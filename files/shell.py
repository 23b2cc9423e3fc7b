"""Commands for the user to paste, quoted for their shell."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

_PLAIN_ON_WINDOWS = re.compile(r"[\w./:+=-]+")


def command_line(words: Iterable[object]) -> str:
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """Double quotes mean the same to cmd, PowerShell and Git Bash, except around a few characters."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if not re.search(r'["$`%!]|\\\\|\\$', word):
        return f'"{word}"'
    match _windows_shell():
        case "powershell" | "pwsh":
            return "'" + word.replace("'", "''") + "'"
        case "cmd":
            doubled = re.sub(r'(\\*)("|$)', r"\1\1\2\2", word)  # backslashes count only before a quote
            return '"' + doubled.replace("%", '"^%"') + '"'
    return shlex.quote(word)


def _windows_shell() -> str:
    import shellingham

    try:
        return str(shellingham.detect_shell()[0])
    except shellingham.ShellDetectionFailure:
        return "cmd"


def short_path(path: Path) -> Path:
    """From the current folder if it is inside it, so that a command from a CI log works in a clone too."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
