"""The user's cache, where every entry is either whole or absent."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from data.support.errors import UserError


def cache_root() -> Path:
    return user_cache_path("stk-hockey", ensure_exists=True)


def has(name: str) -> bool:
    return (cache_root() / name).exists()


def discard(name: str) -> None:
    with FileLock(cache_root() / f"{name}.lock"):
        if has(name):  # the rename takes it away whole
            shutil.rmtree((cache_root() / name).rename(cache_root() / f"{name}.old.partial"))


def cached(name: str, make: Callable[[Path, Path], None]) -> Path:
    """Return the entry `name`, first calling `make(output, scratch)` if it is missing."""
    entry = cache_root() / name
    with FileLock(cache_root() / f"{name}.lock"):
        if not entry.exists():
            for leftover in cache_root().glob(f"{name}.*.partial"):
                shutil.rmtree(leftover, ignore_errors=True)
            # Under a new name, because a killed set-up's compilers may still be writing to its folder.
            with TemporaryDirectory(".partial", f"{name}.", cache_root(), ignore_cleanup_errors=True) as work:
                output, scratch = Path(work, "output"), Path(work, "scratch")
                output.mkdir()
                scratch.mkdir()
                make(output, scratch)
                output.rename(entry)
    return entry


def run(command: Sequence[str | Path], cwd: Path, remedy: str) -> None:
    """Run a quiet step; on failure show the end of its output and what to do."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode:
        raise UserError(f"`{' '.join(words[:4])} ...` failed:\n{done.stdout[-2000:]}\n{remedy}")
