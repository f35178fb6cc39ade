"""The user's cache, where every entry is either whole or absent."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from data.errors import UserError


def cache_root() -> Path:
    return user_cache_path("stk-hockey", ensure_exists=True)


def cached(name: str, make: Callable[[Path, Path], None]) -> Path:
    """Return the entry `name`, first calling `make(output, scratch)` if it is missing."""
    entry = cache_root() / name
    with FileLock(cache_root() / f"{name}.lock"):
        if not entry.exists():
            work = cache_root() / f"{name}.partial"
            shutil.rmtree(work, ignore_errors=True)  # left by a killed set-up
            output, scratch = work / "output", work / "scratch"
            output.mkdir(parents=True)
            scratch.mkdir()
            try:
                make(output, scratch)
                output.rename(entry)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    return entry


def run(command: Sequence[str | Path], cwd: Path, remedy: str) -> None:
    """Run a quiet step; on failure show the end of its output and what to do."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode:
        raise UserError(f"`{' '.join(words[:4])} ...` failed:\n{done.stdout[-2000:]}\n{remedy}")
