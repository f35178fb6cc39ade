"""Results that are saved as they come, so that a long command can be stopped and run again."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from data.storage.files import check_version
from data.storage.folders import owned_folder
from data.support.errors import UserError

FILE_NAME = "results.sqlite"
_VERSION = 2
# Version 1 kept its results in `matches`. They were played on another rink, so they stay there, apart from new ones.
_UPGRADE = f"""
BEGIN;
CREATE TABLE results (key TEXT PRIMARY KEY, result TEXT NOT NULL);
PRAGMA user_version = {_VERSION};
COMMIT;
"""


def key_of(*causes: object) -> str:
    """A short name for all that decides a result. The causes are anything that JSON can hold."""
    return hashlib.sha256(json.dumps(causes, sort_keys=True).encode()).hexdigest()[:24]


class Store:
    """JSON values by key. Each is on the disk by the time `put` returns."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        """None if nothing is saved under `key`."""
        row = self._database.execute("SELECT result FROM results WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: str, value: Any) -> None:
        self._database.execute("REPLACE INTO results VALUES (?, ?)", (key, json.dumps(value)))

    def old_rink_results(self) -> list[Any]:
        """Every match that release 0.1.0 saved here, in the order of saving."""
        if not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'matches'").fetchone():
            return []
        return [json.loads(text) for (text,) in self._database.execute("SELECT result FROM matches ORDER BY rowid")]


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """The store in `folder`, which is made if need be and is held against other commands."""
    path = folder / FILE_NAME
    try:
        with owned_folder(folder), closing(sqlite3.connect(path, isolation_level=None)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version in (0, 1):
                database.executescript(_UPGRADE)
            else:
                check_version(path, version, _VERSION)
            yield Store(database)
    except sqlite3.Error as error:
        raise UserError(f"{path}: {error}") from None
