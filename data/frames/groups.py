"""Groups of frames for contrastive learning: one viewpoint, in several variants, each in two looks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from data.frames.datasets import Episode, Frames
from data.shards import GROUPS, read_header
from data.support.errors import UserError

VARIANTS = 4  # the anchor; the puck moved; the other karts moved; both moved


def paired_looks(episodes: Sequence[Episode]) -> tuple[Frames, Frames]:
    """The same scenes in each look. Frames VARIANTS * n to VARIANTS * (n + 1) are one group."""
    looks: dict[str, list[Episode | None]] = defaultdict(lambda: [None, None])
    for episode in episodes:
        header = read_header(episode.path) or {}
        if header.get("kind") == GROUPS:
            looks[episode.key][header["number"] % 2] = episode
    pairs = [(first, second) for first, second in looks.values() if first and second]
    if not pairs:
        raise UserError("There are no groups of frames here. Make some with `python -m tournament.collect groups`.")
    sizes = [min(len(episode.offsets) for episode in pair) // VARIANTS * VARIANTS for pair in pairs]
    first, second = (Frames([(pair[look], slice(size)) for pair, size in zip(pairs, sizes)]) for look in (0, 1))
    return first, second
