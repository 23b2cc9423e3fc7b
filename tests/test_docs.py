"""Run each page's Python blocks and `animat` commands in order, in an empty folder.

A command must succeed, unless it ends in `# fails`. A line that ends in `# prints WORDS` must print them.
"""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def check_printed(source, printed):
    for words in re.findall(r"# prints (.*)", source):
        assert " ".join(words.split()) in " ".join(printed.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_works_as_written(page, animat, capsys):
    shutil.copytree(ROOT / "examples", "examples")
    names = {"__name__": "page"}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        if file := re.match(r"[#;] (\S+\.(yaml|py|rules|txt))\n", block):
            Path(file[1]).write_text(block)
        elif language == "python":
            exec(block, names)
            check_printed(block, capsys.readouterr().out)
        elif language == "sh":
            for line in re.findall(r"^animat (.*)", block.replace("\\\n", ""), re.MULTILINE):
                command, _, target = line.partition(" > ")
                outcome = animat(*shlex.split(command, comments=True))
                assert outcome.code == line.endswith("# fails"), (line, outcome)
                check_printed(line, outcome.out)
                if target:
                    Path(target).write_text(outcome.out)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_reference_is_current():
    made = runpy.run_path(str(ROOT / "docs/generate_reference.py"))["reference"]()
    assert (ROOT / "docs/reference.md").read_text() == made, "run python docs/generate_reference.py"
