"""Play fixtures and keep each result as it comes. A result is found again by its teams' contents and its rules."""

from __future__ import annotations

import hashlib
import json
import sqlite3
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from data.storage.files import check_version
from data.storage.folders import owned_folder
from data.support import commands
from data.support.errors import UserError
from tournament.league.fixtures import Fixture, play_fixture
from tournament.match.result import MatchResult
from tournament.processes import jobs

_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE matches (key TEXT PRIMARY KEY, result TEXT NOT NULL);
CREATE TABLE teams (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
PRAGMA user_version = {_VERSION};
COMMIT;
"""


@contextmanager
def _database(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / "results.sqlite"
    try:
        with owned_folder(folder), closing(sqlite3.connect(path, isolation_level=None)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version:
                check_version(path, version, _VERSION)
            else:
                database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        raise UserError(f"{path}: {error}") from None


def _keys(database: sqlite3.Connection, fixtures: Sequence[Fixture]) -> list[str]:
    fingerprints = {team: team.fingerprint() for team in {team for fixture in fixtures for team in fixture.teams}}
    known = dict(database.execute("SELECT name, fingerprint FROM teams"))
    for team, fingerprint in fingerprints.items():
        if known.get(team.name, fingerprint) != fingerprint:
            print(f"{team.name} has changed, so its earlier results do not count.", file=sys.stderr)
        database.execute("REPLACE INTO teams VALUES (?, ?)", (team.name, fingerprint))
    described = (
        json.dumps([[(team.name, fingerprints[team]) for team in fixture.teams], fixture.rules]) for fixture in fixtures
    )
    return [hashlib.sha256(text.encode()).hexdigest()[:24] for text in described]


def _installed_packages() -> str:
    names = sorted(path.name for folder in set(sys.path) for path in Path(folder).glob("*.dist-info"))
    return hashlib.sha256(repr(names).encode()).hexdigest()[:12]


def results_of(
    fixtures: Sequence[Fixture], folder: Path, workers: int, ray_address: str | None = None
) -> Generator[dict[str, Any] | None, None, None]:
    """Each fixture's result, in order, from `folder` or by playing it. It is None where the engine crashed."""
    with _database(folder) as database:
        keys = _keys(database, fixtures)
        # A team may fail for want of a package, so a forfeit counts only while the same ones are installed.
        packages = _installed_packages()
        saved = {key.removesuffix(packages) for (key,) in database.execute("SELECT key FROM matches")}
        missing = {fixture: key for fixture, key in zip(fixtures, keys) if key not in saved}
        if len(missing) < len(fixtures):
            print(
                f"{len(fixtures) - len(missing)} of {len(fixtures)} matches are already in {folder}.", file=sys.stderr
            )
        told: set[str] = set()
        playing = jobs.run_jobs(play_fixture, list(missing), workers, ray_address)
        with closing(playing), commands.progress("matches", len(fixtures), len(fixtures) - len(missing)) as advance:
            for fixture, key in zip(fixtures, keys):
                while fixture in missing:
                    finished, outcome = next(playing)
                    finished_key = missing.pop(finished)
                    if isinstance(outcome, jobs.Crash):
                        print(
                            " v ".join(team.name for team in finished.teams),
                            "was not played:",
                            outcome.reason,
                            file=sys.stderr,
                        )
                    else:
                        if any(team["status"] != "ok" for team in outcome["teams"]):
                            finished_key += packages
                        database.execute("INSERT INTO matches VALUES (?, ?)", (finished_key, json.dumps(outcome)))
                    advance(1)
                row = database.execute(
                    "SELECT result FROM matches WHERE key IN (?, ?)", (key, key + packages)
                ).fetchone()
                result = json.loads(row[0]) if row else None
                for line in MatchResult.from_json(result).complaints() if result else ():
                    if line not in told:
                        told.add(line)
                        print(line, file=sys.stderr)
                yield result
