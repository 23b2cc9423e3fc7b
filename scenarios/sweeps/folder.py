"""A sweep on disk: what it is, the runs finished so far, and the portraits of some."""

import gzip
import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from animat.files.errors import InputError
from animat.files.reading import MEGABYTE, read_text
from animat.files.writing import check_writable, clear_drafts, whole, write_text
from animat.scenarios.sweeps.identity import difference
from animat.scenarios.sweeps.portrait import Portrait
from animat.scenarios.sweeps.record import Record

IDENTITY, JOURNAL, PORTRAITS, REPORT = "sweep.json", "runs.jsonl", "portraits", "report.html"
TABLES = ("runs.csv", "windows.csv", "summary.csv", "differences.csv")
WRITTEN = (IDENTITY, JOURNAL, REPORT, *TABLES)


class Folder:
    """Records stay on disk; memory holds only where each one is."""

    def __init__(self, path: Path, identity: dict[str, Any]) -> None:
        self.path, self.identity, self.journal = path, identity, path / JOURNAL
        self.offsets: list[dict[int, int]] = [{} for _ in identity["variants"]]  # by variant, then seed
        self.failed: set[tuple[int, int]] = set()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other sweeps out while the block runs. Raises InputError if it is not this sweep's folder."""
        try:
            self._check()
            self.path.mkdir(parents=True, exist_ok=True)
            for name in WRITTEN:
                check_writable(self.path / name)
            clear_drafts(self.path / PORTRAITS)
        except OSError as error:
            raise InputError(f"cannot be used as a folder: {error.strerror}", self.path) from None
        # SQLite's is the one portable lock, and it ends with the process however that dies.
        with closing(sqlite3.connect(self.path / ".lock", timeout=0)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error:
                raise InputError("is in use by another sweep", self.path) from None
            if not self._check():
                write_text(self.path / IDENTITY, json.dumps(self.identity, indent=1))
            self._index()
            yield

    def _check(self) -> bool:
        """Whether this sweep has already begun here."""
        advice = "choose another folder, or remove this one"
        if not (self.path / IDENTITY).exists():
            for name in (JOURNAL, REPORT, PORTRAITS, *TABLES):
                if (self.path / name).exists():
                    raise InputError(f"holds a {name} that this sweep did not write; {advice}", self.path)
            return False
        try:
            cause = difference(json.loads(read_text(self.path / IDENTITY, 256 * MEGABYTE)), self.identity)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(f"is damaged, or is not a sweep's; {advice}", self.path / IDENTITY) from None
        if cause:
            raise InputError(f"holds a different sweep: {cause}; {advice}", self.path)
        return True

    def _index(self) -> None:
        """A line that a kill cut short, or that is damaged, is a run still to do."""
        with self.journal.open("ab+") as file:
            file.seek(offset := 0)
            for line in file:
                if not line.endswith(b"\n"):
                    file.truncate(offset)
                    break
                with suppress(ValidationError, IndexError):
                    self._note(Record.model_validate_json(line), offset)
                offset += len(line)

    def _note(self, record: Record, offset: int) -> None:
        self.offsets[record.variant][record.seed] = offset
        (self.failed.discard if record.result else self.failed.add)((record.variant, record.seed))

    def lacks(self, variant: int, seed: int) -> bool:
        return seed not in self.offsets[variant] or (variant, seed) in self.failed

    @contextmanager
    def appending(self) -> Iterator[Callable[[Record], None]]:
        """Gives a function that hands a record to the system at once, so that a kill does not lose it."""

        def append(record: Record) -> None:
            offset, line = file.tell(), record.model_dump_json().encode() + b"\n"
            try:
                while line:
                    line = line[file.write(line) :]
            except OSError as error:
                raise InputError(f"cannot be written: {error.strerror}", self.journal) from None
            self._note(record, offset)

        with self.journal.open("ab", buffering=0) as file:
            yield append
            os.fsync(file.fileno())

    def records(self, variant: int, seeds: Iterable[int] | None = None) -> Iterator[Record]:
        """Those that it holds, in order of seed."""
        offsets = self.offsets[variant]
        with self.journal.open("rb") as file:
            for seed in sorted(offsets if seeds is None else offsets.keys() & seeds):
                file.seek(offsets[seed])
                yield Record.model_validate_json(file.readline())

    def keep_portrait(self, variant: int, portrait: Portrait) -> None:
        (self.path / PORTRAITS).mkdir(exist_ok=True)
        with whole(self._portrait_path(variant, portrait.seed)) as draft:
            draft.write_bytes(gzip.compress(portrait.model_dump_json().encode(), 1))

    def portrait(self, variant: int, seed: int) -> Portrait | None:
        with suppress(OSError, EOFError, zlib.error, ValidationError):
            packed = self._portrait_path(variant, seed).read_bytes()
            return Portrait.model_validate_json(gzip.decompress(packed))
        return None

    def _portrait_path(self, variant: int, seed: int) -> Path:
        return self.path / PORTRAITS / f"{variant}-{seed}.json.gz"
