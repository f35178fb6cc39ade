"""An index over any mix of shards and recordings. It keeps a few bytes a frame and reads frames on demand."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data import shards
from data.recordings import labelled_frames
from data.support import commands
from data.support.errors import UserError


class Episode(NamedTuple):
    key: str  # from what happens in it, so a copy or another rendering has the same one
    path: Path
    offsets: np.ndarray


class Frames:
    """Chosen frames of some episodes. `parts` pairs an episode with a slice of its frames."""

    def __init__(self, parts: Sequence[tuple[Episode, slice]]) -> None:
        self._paths = [episode.path for episode, _ in parts]
        offsets = [episode.offsets[chosen] for episode, chosen in parts]
        self._offsets = np.concatenate([np.zeros(0, int), *offsets])
        self._files = np.repeat(np.arange(len(parts)), [len(part) for part in offsets])

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return shards.read_frame(self._paths[self._files[index]], self._offsets[index])

    def batches(self, size: int) -> Iterator[list[dict[str, Any]]]:
        for start in range(0, len(self), size):
            yield [self[index] for index in range(start, min(start + size, len(self)))]

    def thinned(self, most: int) -> Frames:
        """A fixed random choice. Every n-th frame would be one camera's."""
        thin, kept = copy.copy(self), np.sort(np.random.default_rng(0).permutation(len(self))[:most])
        thin._offsets, thin._files = self._offsets[kept], self._files[kept]
        return thin


def find_pickles(sources: Sequence[Path]) -> list[Path]:
    found = []
    for source in sources:
        if not source.exists():
            raise UserError(f"{source} does not exist.")
        inside = [path for path in sorted(source.rglob("*.pkl")) if not _is_hidden(path.relative_to(source))]
        if source.is_dir() and not inside:
            raise UserError(f"{source} holds no .pkl files. Make some with `python -m tournament.collect`.")
        found += inside if source.is_dir() else [source]
    return list(dict.fromkeys(path.resolve() for path in found))


def describe_files(sources: Sequence[Path]) -> str:
    """Changes when the data does, so that a run is not resumed on other frames."""
    files = sorted((path.name, path.stat().st_size) for path in find_pickles(sources))
    return f"{len(files)} files, {hashlib.sha256(repr(files).encode()).hexdigest()[:8]}"


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def index_episodes(sources: Sequence[Path], cache: Path) -> list[Episode]:
    """Recordings, whose images are raw, are first rewritten as shards under `cache`."""
    paths, episodes = find_pickles(sources), []
    with commands.progress("reading", len(paths)) as advance:
        for path in paths:
            header = shards.read_header(path)
            episodes.append(_index(path if header else _as_shard(path, cache), header or {}))
            advance(1)
    return [episode for episode in episodes if len(episode.offsets)]


def _as_shard(recording: Path, cache: Path) -> Path:
    status = recording.stat()
    name = hashlib.sha256(f"{recording} {status.st_size} {status.st_mtime_ns}".encode()).hexdigest()[:16]
    shard = cache / f"{name}.pkl"
    if not shard.exists():
        shards.write_shard(
            shard, {"kind": "recording"}, (shards.encode_frame(*pair) for pair in labelled_frames(recording))
        )
    return shard


def _index(path: Path, header: dict[str, Any]) -> Episode:
    digest, offsets = hashlib.sha256(), []
    for offset, frame in shards.read_shard(path):
        digest.update(np.round([*frame["puck"], *frame["view"][3]], 2).tobytes())
        offsets.append(offset)
    if header.get("kind") == shards.GROUPS:  # the cameras differ a little between looks
        digest = hashlib.sha256(f"{header.get('seed')} {header['number'] // 2}".encode())
    return Episode(digest.hexdigest()[:12], path, np.array(offsets))
