"""Test reports as JUnit XML."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

from animat.files.errors import InputError
from animat.files.writing import whole
from animat.scenarios.testing.suite import Report

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def check_replaceable(path: Path) -> None:
    """For when a scenario could not be loaded, so that the files that it reads are not known."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(1) not in (b"", b"<"):
                raise InputError(
                    "will not be written, because it is not XML and a scenario may read it", path
                )


def write_junit(
    path: Path, reports: Sequence[Report], errors: Mapping[str, str], skipped: Sequence[str]
) -> None:
    """One suite for each scenario, and one case for each verdict."""
    root = ElementTree.Element("testsuites", name="animat")
    for report in reports:
        suite = _add(root, "testsuite", name=report.source, time=f"{report.seconds:.3f}")
        for verdict in report.verdicts:
            case = _add(
                suite, "testcase", classname=report.source, name=f"{verdict.subject}: {verdict.expected}"
            )
            if not verdict.passed:
                _add(case, "failure", report.explain(verdict), message=f"measured {verdict.measured}")
            # Jenkins and GitLab link a file that is named in this way.
            _add(
                case, "system-out", verdict.measured + f"\n[[ATTACHMENT|{verdict.page}]]" * bool(verdict.page)
            )
    others = [(source, "error", cause) for source, cause in errors.items()]
    for source, outcome, cause in others + [(source, "skipped", "marked slow") for source in skipped]:
        case = _add(_add(root, "testsuite", name=source), "testcase", classname=source, name="scenario")
        _add(case, outcome, cause, message=cause)
    for element in (root, *root):
        for total, tag in {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }.items():
            element.set(total, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    with whole(path) as draft:
        ElementTree.ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)


def _add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
    element = ElementTree.SubElement(
        parent, tag, {key: _NOT_XML.sub("?", v) for key, v in attributes.items()}
    )
    element.text = _NOT_XML.sub("?", text)
    return element
