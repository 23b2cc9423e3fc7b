"""Run a grid of settings on many seeds, doing only what its folder lacks."""

import itertools
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from animat.files.display import Tabular
from animat.files.errors import InputError
from animat.files.reading import pinned, read_bytes
from animat.scenarios.interrupts import stop_signals_interrupt
from animat.scenarios.outputs import check_outputs
from animat.scenarios.spec.loading import load
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.spec.seeds import MAX_SEEDS, parse_seeds
from animat.scenarios.sweeps.findings import Findings
from animat.scenarios.sweeps.folder import WRITTEN, Folder
from animat.scenarios.sweeps.grid import Vary, refuse, variants_of
from animat.scenarios.sweeps.identity import identity_of
from animat.scenarios.sweeps.portrait import Portrait, portray
from animat.scenarios.sweeps.record import Record, Run, perform, rehearse
from animat.scenarios.sweeps.scores import MAX_ROOMS
from animat.scenarios.sweeps.tables import write_tables
from animat.scenarios.workers.dispatch import Crash, check_workers, run_all
from animat.scenarios.workers.parcel import MAX_BYTES, files_of

MAX_PORTRAITS = 16

Source = Scenario | str | Path | Mapping[str, Any]
Seeds = str | int | Iterable[int] | None
Progress = Callable[[int, int], None]


def sweep(
    scenario: Source = "avoid",
    seeds: Seeds = None,
    vary: Vary | None = None,
    *,
    evaluate: int = 0,
    out: Path | str | None = None,
    jobs: int | None = None,
    dask: str | None = None,
    progress: Progress | None = None,
) -> "Sweep":
    """Run every combination of `vary` on every seed, and give the finished sweep.

    `progress` is told the runs done and their total. Bad input raises InputError before any run starts.
    On Ctrl-C or SIGTERM the finished runs are in `out`, and KeyboardInterrupt is raised.
    """
    planned = Sweep(scenario, seeds, vary, evaluate=evaluate, out=out, jobs=jobs, dask=dask)
    with stop_signals_interrupt(), planned.opened():
        planned.run(progress)
    return planned


class Sweep(Tabular):
    """Iterate over it for its runs, by variant and then by seed. `findings` sums them up."""

    def __init__(
        self,
        scenario: Source,
        seeds: Seeds = None,
        vary: Vary | None = None,
        *,
        evaluate: int = 0,
        out: Path | str | None = None,
        jobs: int | None = None,
        dask: str | None = None,
    ) -> None:
        self.scenario = scenario if isinstance(scenario, Scenario) else load(scenario)
        self.seeds, self.rooms = _seeds(seeds, self.scenario), evaluate
        self.out, self.jobs, self.dask = None if out is None else Path(out), jobs, dask
        check_workers(jobs, dask)
        if not 0 <= evaluate <= MAX_ROOMS:
            raise InputError(f"should be from 0 to {MAX_ROOMS:,} rooms, not {evaluate}", "--evaluate")
        self.variants = variants_of(self.scenario, vary or {})
        if (runs := len(self.variants) * len(self.seeds)) > MAX_SEEDS:
            raise InputError(f"that makes {runs:,} runs; the limit is {MAX_SEEDS:,}")
        # Read once, so that a file that is edited meanwhile cannot reach the later runs.
        files = dict.fromkeys(path for variant in self.variants for path in files_of(variant.scenario))
        self.contents = {path: read_bytes(path, MAX_BYTES) for path in files}
        self.folder = Folder(self.out or self._scratch(), identity_of(self.variants, evaluate, self.contents))

    def __repr__(self) -> str:
        return f"Sweep({self.scenario.name!r}, variants={len(self.variants)}, seeds={len(self.seeds)})"

    def _scratch(self) -> Path:
        path = tempfile.mkdtemp(prefix="animat-sweep-")
        weakref.finalize(self, shutil.rmtree, path, ignore_errors=True)
        return Path(path)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Build every variant once, to refuse any that cannot be, and then take the folder."""
        with pinned(self.contents):
            firsts = (variant.scenario.with_seed(self.seeds[0]) for variant in self.variants)
            built = sorted(run_all(partial(rehearse, rooms=self.rooms), firsts, jobs=1))
            refuse(
                [(self.variants[n].varied, crash.cause) for n, crash in built if crash and crash.bad_input]
            )
            if self.out and self.out.is_dir():
                check_outputs((self.out / name for name in WRITTEN), *self.scenario.sources, *self.contents)
            with self.folder.claimed():
                yield

    def run(self, progress: Progress | None = None) -> None:
        """Do the runs that are missing or that failed. However that ends, write the tables."""
        progress, total = progress or (lambda *_: None), len(self.variants) * len(self.seeds)
        missing = [
            run for run in itertools.product(range(len(self.variants)), self.seeds) if self.folder.lacks(*run)
        ]
        task = partial(perform, rooms=self.rooms, portrayed=self.out is not None)
        progress(done := total - len(missing), total)
        try:
            answers = run_all(task, self._scenarios(missing), self.jobs, self.dask)
            with self.folder.appending() as append, closing(answers):
                for position, answer in answers:
                    append(self._record(*missing[position], answer))
                    progress(done := done + 1, total)
        finally:
            vars(self).pop("findings", None)
            if self.out:
                write_tables(self.folder, self.findings)

    def _record(self, variant: int, seed: int, answer: tuple[Record, Portrait | None] | Crash) -> Record:
        if isinstance(answer, Crash):
            return Record(variant=variant, seed=seed, error=answer.cause.encode(errors="replace").decode())
        record, portrait = answer
        if portrait and variant < MAX_PORTRAITS:
            self.folder.keep_portrait(variant, portrait)
        record.variant = variant
        return record

    def _scenarios(self, runs: Iterable[tuple[int, int]]) -> Iterator[Scenario]:
        return (self.variants[variant].scenario.with_seed(seed) for variant, seed in runs)

    def __iter__(self) -> Iterator[Run]:
        for number, variant in enumerate(self.variants):
            settings = variant.settings
            for record in self.folder.records(number, self.seeds):
                seed, outcome = record.seed, (record.result, record.final, record.unseen, record.error)
                yield Run(variant.label, settings, seed, variant.replay(seed), *outcome)

    def __len__(self) -> int:
        return sum(len(offsets.keys() & self.seeds) for offsets in self.folder.offsets)

    @cached_property
    def findings(self) -> Findings:
        """Of every seed in the folder, which may be more than were asked for this time."""
        numbers = range(len(self.variants))
        return Findings(self.variants, (record for n in numbers for record in self.folder.records(n)))

    def portraits(self) -> dict[int, Portrait]:
        """The median run of each of the first variants. One that was not portrayed as it ran is replayed."""
        leaders = (series for series in self.findings.series if series.robot == 0)
        medians = [
            (series.variant, series.median_seed()) for series in leaders if series.variant < MAX_PORTRAITS
        ]
        missing = [run for run in medians if not self.folder.portrait(*run)]
        with pinned(self.contents):
            for position, answer in run_all(portray, self._scenarios(missing), self.jobs, self.dask):
                if not isinstance(answer, Crash):
                    self.folder.keep_portrait(missing[position][0], answer)
        return {n: portrait for n, seed in medians if (portrait := self.folder.portrait(n, seed))}


def _seeds(given: Seeds, scenario: Scenario) -> list[int]:
    if given is None:
        return sorted(scenario.all_seeds)
    if isinstance(given, Iterable) and not isinstance(given, str):
        given = list(itertools.islice(given, MAX_SEEDS + 1))
    try:
        return sorted(parse_seeds(given))
    except ValueError as error:
        raise InputError(str(error), "--seeds") from None
