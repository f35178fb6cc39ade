"""Decides whether a saved result still stands: only if its teams, the game and our own referee are all the same."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tournament.engine.game import default_graphics
from tournament.engine.identity import game_identity
from tournament.entrants.fingerprints import Fingerprint
from tournament.entrants.sources import Source
from tournament.league.store import Store, key_of

# Our code that plays a match, judges it or counts what happened in it, from the `tournament` folder.
_REFEREES_CODE = (
    *("engine/**/*.py", "entrants/**/*.py", "match/**/*.py", "course/__init__.py", "../data/rink.py"),
    *("league/referee.py", "league/records.py", "league/tallies.py", "replay/events.py", "replay/packing.py"),
)


@cache
def _referee_identity() -> str:
    paths = (path for pattern in _REFEREES_CODE for path in sorted(Path(__file__).parents[1].glob(pattern)))
    return key_of(*(path.read_text("utf-8") for path in paths))


def _conditions(used_frames: bool, graphics: str | None) -> list[str]:
    return [_referee_identity(), game_identity((graphics or default_graphics()) if used_frames else None)]


class ReusableResults:
    """Results with the fingerprints of the teams that made them. `graphics` is the setting that was asked for."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._verdicts: dict[tuple[Source, str], bool] = {}
        self._relied_on: set[tuple[Source, str]] = set()
        _referee_identity()  # now, while the files are still the code that is running

    def get(self, key: str, teams: Sequence[Source], graphics: str | None) -> Any:
        """None if nothing is saved under `key`, or if it no longer stands."""
        saved = self._store.get(key)
        if saved is None or saved["conditions"] != _conditions(saved["used_frames"], graphics):
            return None
        evidence = [(team, digest) for team, digests in zip(teams, saved["fingerprints"]) for digest in digests]
        verdicts = [self._holds(*item) for item in evidence]  # all of them, so that every changed team is found
        if not all(verdicts):
            return None
        self._relied_on.update(evidence)
        return saved["result"]

    def put(
        self,
        key: str,
        result: Any,
        teams: Sequence[Source],
        fingerprints: Sequence[Iterable[Fingerprint]],
        used_frames: bool,
        graphics: str | None,
    ) -> None:
        """Each team has a fingerprint for each time that it was loaded."""
        digests = [[self._keep(team, each) for each in taken] for team, taken in zip(teams, fingerprints)]
        conditions = {"used_frames": used_frames, "conditions": _conditions(used_frames, graphics)}
        self._store.put(key, {"result": result, "fingerprints": digests, **conditions})

    def _keep(self, team: Source, fingerprint: Fingerprint) -> str:
        digest = fingerprint.digest
        if (team, digest) not in self._relied_on:
            self._store.put(key_of("fingerprint", digest), fingerprint.to_json())
            self._relied_on.add((team, digest))
        return digest

    def _holds(self, team: Source, digest: str) -> bool:
        if (team, digest) not in self._verdicts:
            fingerprint = Fingerprint.from_json(self._store.get(key_of("fingerprint", digest)))
            self._verdicts[team, digest] = fingerprint.holds(team)
        return self._verdicts[team, digest]

    def outdated_teams(self) -> list[str]:
        """The teams that `get` has found to differ from a saved result's."""
        return sorted({team.name for (team, _), holds in self._verdicts.items() if not holds})

    def teams_changed_meanwhile(self) -> list[str]:
        """Reads the files afresh. These teams are not as they were in some result since the last call."""
        relied_on, self._relied_on, self._verdicts = self._relied_on, set(), {}
        return sorted({team.name for team, digest in relied_on if not self._holds(team, digest)})
