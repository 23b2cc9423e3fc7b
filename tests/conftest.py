import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """The folder of other people's maps and mazes, which is not part of the repository."""
    folder = Path(os.environ.get("ANIMAT_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "maps").is_dir():
        pytest.skip("the public maps and mazes are absent; set ANIMAT_DATA to their folder")
    return folder
