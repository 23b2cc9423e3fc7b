"""Print each floor in pyproject.toml as an exact requirement, for `make test-lowest`."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = (project["optional-dependencies"][name] for name in ("gym", "video", "cluster", "notebook"))
for requirement in (*project["dependencies"], *(line for extra in extras for line in extra)):
    if ">=" in requirement:
        print(re.sub(r">=([^,;]+)[^;]*", r"==\1", requirement, count=1))
