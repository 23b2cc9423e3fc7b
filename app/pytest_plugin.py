"""Collect `*.scenario.yaml` files as tests. Nothing but pytest is imported until one is found.

Every pytest run in the user's environment loads this, so it must work with pytest 6.2 too.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from animat.scenarios.testing.suite import Report, Trial


def pytest_addoption(parser: "pytest.Parser") -> None:
    parser.addini("animat_plugins", "Python files of Animat plug-ins that scenarios use", type="args")
    parser.addoption("--animat-slow", action="store_true", help="also run Animat scenarios marked slow")
    parser.addoption(
        "--animat-artifacts",
        metavar="DIR",
        help="where failed scenarios leave their pages (default: pytest's cache)",
    )


def _is_scenario(path: Any) -> bool:
    return str(path).lower().endswith((".scenario.yaml", ".scenario.yml"))


if hasattr(pytest, "version_tuple"):  # pytest 7 brought this, and renamed the hook's arguments

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        return ScenarioFile.from_parent(parent, path=file_path) if _is_scenario(file_path) else None

else:

    def pytest_collect_file(path: Any, parent: pytest.Collector) -> pytest.Collector | None:  # type: ignore[misc]
        return ScenarioFile.from_parent(parent, fspath=path) if _is_scenario(path) else None


def _file_of(node: Any) -> Any:
    return getattr(node, "path", None) or node.fspath


def _artifacts(config: Any) -> Path:
    if folder := config.getoption("--animat-artifacts"):
        return Path(folder)
    if cache := getattr(config, "cache", None):
        return Path((getattr(cache, "mkdir", None) or cache.makedir)("animat"))
    return Path(tempfile.mkdtemp(prefix="animat-"))


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from animat.files.errors import InputError
        from animat.interfaces.plugins.registry import load_file
        from animat.scenarios.testing.suite import Trial

        folder = self.config.inipath.parent if self.config.inipath else Path()
        try:
            for plugin in self.config.getini("animat_plugins"):
                load_file(folder / plugin)
            trial = Trial(Path(_file_of(self)))
        except InputError as error:
            raise self.CollectError(str(error)) from None
        yield ScenarioItem.from_parent(self, name=trial.scenario.name, trial=trial)


class ScenarioItem(pytest.Item):
    def __init__(self, *, trial: "Trial", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.trial = trial

    def runtest(self) -> None:
        from animat.files.errors import InputError

        asked = self.config.getoption("--animat-slow") or self.session.isinitpath(_file_of(self))
        if self.trial.scenario.slow and not asked:
            pytest.skip("marked slow; run it with --animat-slow")
        try:
            report = self.trial.run(jobs=1)  # pytest has its own ways to use more cores
            if not report.passed:
                report = self._with_pages(report)
            failures = [report.explain(verdict) for verdict in report.verdicts if not verdict.passed]
        except InputError as error:
            failures = [str(error)]
        if failures:
            pytest.fail("\n".join(failures), pytrace=False)

    def _with_pages(self, report: "Report") -> "Report":
        from animat.app.report.failure import with_pages

        report = with_pages(self.trial, report, _artifacts(self.config))
        self.user_properties += [("attachment", verdict.page) for verdict in report.verdicts if verdict.page]
        return report

    def reportinfo(self) -> tuple[Path, int, str]:
        return _file_of(self), 0, f"scenario {self.name}"
