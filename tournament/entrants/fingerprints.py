"""Everything of a team's that decided a match, so that a saved result is reused only while all of it is the same."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from data.support.system import change_signature
from tournament.entrants.reading import package_files
from tournament.processes.launching import PROJECT_ROOT

if TYPE_CHECKING:
    from tournament.entrants.sources import Source

Signature = Any  # from `change_signature`
Report = tuple[str, str, Signature]  # a Use's value, a path, and its signature at that moment
VERSION = 1
_ABSENT, _PRESENT, _CHANGED = "absent", "present", "changed while it played"
# Teams write such files beside their code, so one counts only if it is read. Any other file there always counts.
_OUTPUTS = (".log", ".out", ".txt", ".md", ".csv", ".json", ".jsonl", ".pkl", ".html", ".png", ".jpg", ".gif", ".mp4")
_SETTLING_NS = 2e9  # a file's time is coarse, so one this fresh could change again and keep its signature


class Use(str, Enum):
    READ = "read"  # its content counts
    SOUGHT = "sought"  # whether it exists counts
    LISTED = "listed"  # the names in this folder count
    WRITTEN = "written"  # from its start, so it does not count
    APPENDED = "appended"  # it counts only if it is also read


@dataclass(frozen=True)
class Fingerprint:
    """It holds this machine's paths, so it is for saved results and not for reports."""

    identity: str  # a digest of what was named, and of the Python that ran it
    package: str  # a digest of the files of its folder, its zip or its given weights
    logs: tuple[str, ...] = ()  # the files that are left out of that, because it wrote them
    uses: tuple[tuple[str, str, str], ...] = ()  # how it used another path, the path, and what it found there

    @property
    def digest(self) -> str:
        return _digest_of(self.to_json())

    def holds(self, source: Source) -> bool:
        """Whether `source` would now play as the team that this was taken from."""
        return (
            self.identity == _identity(source)
            and all(_found_at(path, Use(use)) == found for use, path, found in self.uses)
            and self.package == _package_digest(_signatures(source), self.logs)
        )

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Fingerprint:
        if stored["version"] != VERSION:
            return cls("unknown", "unknown")  # which holds for no team
        return cls(stored["identity"], stored["package"], tuple(stored["logs"]), tuple(map(tuple, stored["uses"])))


class Witness:
    """Make one just before a team is read. It turns the reports of the team's process into a fingerprint."""

    def __init__(self, source: Source) -> None:
        self._identity, self._signatures = _identity(source), _signatures(source)

    def fingerprint(self, reports: Sequence[Report] = (), unpacked: Path | None = None) -> Fingerprint:
        """`unpacked` is a temporary copy, which its zip speaks for."""
        reports = [report for report in reports if not (unpacked and Path(report[1]).is_relative_to(unpacked))]
        written = {path for use, path, _ in reports if use in (Use.WRITTEN, Use.APPENDED)}
        log_folders = {*written, *map(os.path.dirname, written)}
        first_seen: dict[tuple[str, str], Signature] = {}
        for use, path, signature in reports:
            is_own_work = (Use.WRITTEN.value, path) in first_seen
            # A team looks for its log to see if it needs a header, and counts its logs to number the next.
            is_about_logs = (use == Use.SOUGHT and path in written) or (use == Use.LISTED and path in log_folders)
            if not (is_own_work or is_about_logs):
                first_seen.setdefault((use, path), signature)
        uses = tuple(
            (use, path, _CHANGED if path in written else _found_then(path, Use(use), signature))
            for (use, path), signature in sorted(first_seen.items())
            if use not in (Use.WRITTEN, Use.APPENDED)
        )
        logs = tuple(sorted(filter(_always_counts, written)))
        return Fingerprint(self._identity, _package_digest(self._signatures, logs), logs, uses)


def _digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def _identity(source: Source) -> str:
    pythons = (sys.prefix, sys.version, source.python)
    return _digest_of([source.kind, source.where, source.options, source.shipped, PROJECT_ROOT, pythons])


def _always_counts(path: str) -> bool:
    return not path.lower().endswith(_OUTPUTS) and ".tfevents." not in path


def _signatures(source: Source) -> dict[str, Signature]:
    files: list[str] = []
    for root in source.inputs():
        files += filter(_always_counts, map(str, package_files(root))) if root.is_dir() else [str(root)]
    return {path: change_signature(path) for path in files}


def _package_digest(signatures: dict[str, Signature], logs: tuple[str, ...]) -> str:
    return _digest_of(
        [(path, _found_then(path, Use.READ, then)) for path, then in signatures.items() if path not in logs]
    )


def _found_then(path: str, use: Use, signature: Signature) -> str:
    """What the team found at `path`, when it had this signature."""
    if signature is None:
        return _ABSENT
    if use is Use.SOUGHT:
        return _PRESENT
    found = _found_at(path, use)
    return found if change_signature(path) == signature else _CHANGED


def _found_at(path: str, use: Use) -> str:
    signature = change_signature(path)
    if signature is None:
        return _ABSENT
    try:
        if use is Use.LISTED:
            return _digest_of(sorted(set(os.listdir(path)) - {"__pycache__"}))
        if use is Use.SOUGHT or not os.path.isfile(path):
            return _PRESENT
        is_settled = time.time_ns() - signature[0] > _SETTLING_NS
        return _remembered_content(path, signature) if is_settled else _content(path)
    except OSError:
        return "unreadable"


@functools.lru_cache(maxsize=50_000)
def _remembered_content(path: str, signature: Signature) -> str:
    return _content(path)


def _content(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()[:16]
