"""Tell apart two copies of the product that might give different results."""

import functools
import hashlib
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

_SHAPE_RESULTS = ("jit", "files", "cfs", "sim", "interfaces", "scenarios")


@functools.cache
def product_version() -> str:
    """The release and a hash of the code, since a checkout changes without a new release."""
    digest = hashlib.sha256()
    for package in _SHAPE_RESULTS:
        folder = Path(import_module(f"animat.{package}").__path__[0])
        for file in sorted(folder.rglob("*.py"), key=Path.as_posix):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('animat')}+{digest.hexdigest()[:8]}"
