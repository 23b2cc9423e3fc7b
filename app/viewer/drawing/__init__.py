"""Shapes, text and rows of bits on a pygame surface. It knows nothing of robots or rules."""

import pygame

from animat.files.errors import InputError

if not getattr(pygame, "IS_CE", False):  # both packages install as `pygame`, and the later one wins
    raise InputError(
        "drawing needs pygame-ce, but plain pygame has been installed over it. To mend that, run:\n"
        "  pip uninstall -y pygame pygame-ce && pip install pygame-ce"
    )
