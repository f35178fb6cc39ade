"""An index over shards, recordings and labelled pictures. It keeps a few bytes a frame and reads frames on demand."""

from __future__ import annotations

import copy
import hashlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data import shards
from data.frames.labels import Label
from data.frames.layouts import LAYOUTS, LabelledPicture, find_pictures, visible_files
from data.frames.pictures import LabelMeaning, PictureReader
from data.frames.progress import Progress, no_progress
from data.recordings import labelled_frames
from data.support.errors import UserError

_KEY_DIGITS = 12
_PICTURES = "pictures"  # the kind of shard that is made from them
_PICTURES_AN_EPISODE = 200  # neighbours by name are usually neighbours in time, so they are split in blocks


class Episode(NamedTuple):
    key: str  # from what happens in it, so a copy or another rendering has the same one
    path: Path
    offsets: np.ndarray  # of each frame in the shard, in bytes
    openings: np.ndarray = np.zeros(0, bytes)  # the keys that it would have if it ended after 1, 2, 3, ... frames
    has_world: bool = True  # False for plain pictures, whose labels say nothing of the rink

    def opening_key(self, length: int) -> str:
        return self.openings[length - 1].decode()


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

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))

    def batches(self, size: int) -> Iterator[list[dict[str, Any]]]:
        for start in range(0, len(self), size):
            yield [self[index] for index in range(start, min(start + size, len(self)))]

    def thinned(self, most: int) -> Frames:
        """A fixed random choice. Every n-th frame would be one camera's."""
        thin, kept = copy.copy(self), np.sort(np.random.default_rng(0).permutation(len(self))[:most])
        thin._offsets, thin._files = self._offsets[kept], self._files[kept]
        return thin


def _find(sources: Sequence[Path]) -> tuple[list[Path], list[list[LabelledPicture]]]:
    """The pickles, and each source's labelled pictures."""
    pickles, albums = [], []
    for source in dict.fromkeys(sources):
        if not source.exists():
            raise UserError(f"{source} does not exist.")
        files = visible_files(source)
        found = [path for path in files if path.suffix == ".pkl"] if source.is_dir() else files
        album = find_pictures(source, files) if source.is_dir() else []
        if not (found or album):
            raise UserError(
                f"{source} holds no .pkl files, and no pictures with labels ({LAYOUTS}). "
                "Make frames with `python -m tournament.collect`."
            )
        pickles += found
        albums += [album] if album else []
    return list(dict.fromkeys(path.resolve() for path in pickles)), albums


def describe_files(sources: Sequence[Path]) -> str:
    """Changes when the data does, so that a run is not resumed on other frames."""
    pickles, albums = _find(sources)
    files: list[tuple[str, object]] = sorted((path.name, path.stat().st_size) for path in pickles)
    files += [(picture.image.name, _stamp(picture)) for album in albums for picture in album]
    return f"{len(files)} files, {hashlib.sha256(repr(files).encode()).hexdigest()[:8]}"


def _stamp(paths: Iterable[Path]) -> str:
    """Changes when any of the files is edited."""
    statuses = [(path.resolve(), path.stat()) for path in paths]
    facts = [(path, status.st_size, status.st_mtime_ns) for path, status in statuses]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def index_episodes(
    sources: Sequence[Path],
    cache: Path,
    meaning: LabelMeaning | None = None,
    progress: Progress = no_progress,
    notify: Callable[[str], object] = warnings.warn,
) -> list[Episode]:
    """Recordings and pictures are first rewritten as shards under `cache`. `notify` is told what was assumed."""
    pickles, albums = _find(sources)
    episodes = []
    with progress("reading", len(pickles) + sum(map(len, albums))) as advance:
        for path in pickles:
            if not shards.read_header(path):
                path = _cached(cache / f"{_stamp([path])}.pkl", "recording", labelled_frames(path))
            episodes.append(_index(path))
            advance(1)
        for album in albums:
            reader = PictureReader(album, meaning or LabelMeaning(), notify)
            for start in range(0, len(album), _PICTURES_AN_EPISODE):
                block = album[start : start + _PICTURES_AN_EPISODE]
                shard = cache / f"{_stamp(chain(*block))}-{reader.fingerprint}.pkl"
                episodes.append(_index(_cached(shard, _PICTURES, map(reader.read, block))))
                advance(len(block))
    return [episode for episode in episodes if len(episode.offsets)]


def _cached(shard: Path, kind: str, frames: Iterable[tuple[np.ndarray, Label]]) -> Path:
    if not shard.exists():
        shards.write_shard(shard, {"kind": kind}, (shards.encode_frame(*pair) for pair in frames))
    return shard


def _index(path: Path) -> Episode:
    header = shards.read_header(path) or {}
    has_world = header.get("kind") != _PICTURES
    digest, offsets, openings = hashlib.sha256(), [], []
    for offset, frame in shards.read_shard(path):
        digest.update(np.round([*frame["puck"], *frame["view"][3]], 2).tobytes() if has_world else frame["jpeg"])
        offsets.append(offset)
        openings.append(digest.hexdigest()[:_KEY_DIGITS])
    if header.get("kind") == shards.GROUPS:  # the cameras differ a little between looks
        digest = hashlib.sha256(f"{header.get('seed')} {header['number'] // 2}".encode())
    return Episode(digest.hexdigest()[:_KEY_DIGITS], path, np.array(offsets), np.array(openings, bytes), has_world)
