"""Animat in Jupyter. `animate` is for users; `files/display.py` calls the rest through an entry point."""

from animat.app.notebook.animation import animate
from animat.app.notebook.displays import to_html
from animat.app.notebook.frames import to_frame

__all__ = ["animate", "to_frame", "to_html"]
