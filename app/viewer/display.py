"""Open a window, if there is anywhere to show one, and name the keys that are pressed in it."""

import os
import string
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

INVISIBLE = ("dummy", "offscreen")  # drivers whose window nobody could see or close
_BY_POSITION = {
    getattr(pygame, f"KSCAN_{key}"): key.lower() for key in string.ascii_uppercase + string.digits
}


def name_of(event: pygame.Event) -> str:
    """A key with no Latin letter on it, as on a Cyrillic keyboard, goes by its place on an English one."""
    typed, name, held = getattr(event, "unicode", ""), pygame.key.name(event.key), getattr(event, "mod", 0)
    if typed and typed in "?+-01234":
        name = typed
    elif not (name and name.isascii()):
        name = _BY_POSITION.get(getattr(event, "scancode", 0), name)
    if held & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return f"{'shift ' * bool(held & pygame.KMOD_SHIFT)}ctrl {name}"
    if held & pygame.KMOD_ALT:
        return f"alt {name}"
    return "shift c" if held & pygame.KMOD_SHIFT and name == "c" else name


@contextmanager
def display(title: str, full_screen: bool = False) -> Iterator[bool]:
    """Gives False if there is no display."""
    try:
        yield _open(title, full_screen)
    finally:
        pygame.display.quit()


def _open(title: str, full_screen: bool) -> bool:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))
    ):
        return False  # SDL would try them all, and complain
    try:
        pygame.display.init()
        if pygame.display.get_driver() in INVISIBLE:
            return False
        if pygame.display.get_driver() == "x11":  # shared memory takes parts of a frame; a texture takes all
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        _set_mode(full_screen)
    except pygame.error:
        return False
    pygame.font.init()
    set_title(title)
    return True


def set_title(title: str) -> None:
    pygame.display.set_caption(f"Animat: {title}")


def toggle_full_screen() -> None:
    full_screen = not pygame.display.is_fullscreen()
    if not full_screen:  # a window that merely leaves full screen stays as large as the screen
        title = pygame.display.get_caption()[0]
        pygame.display.quit()
        pygame.display.init()
        pygame.display.set_caption(title)
    _set_mode(full_screen)


def _set_mode(full_screen: bool) -> None:
    width, height = pygame.display.get_desktop_sizes()[0]
    if full_screen:
        pygame.display.set_mode((width, height), pygame.FULLSCREEN)
    else:
        size = (max(0.92 * min(width, 1.85 * height), min(width, 1024)), max(0.88 * height, min(height, 640)))
        pygame.display.set_mode(size, pygame.RESIZABLE)
