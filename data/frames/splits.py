"""Training, validation and test frames, 70/15/15, with no neighbours on different sides."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from data.frames.datasets import Episode, Frames
from data.support.errors import UserError

_HELD_OUT = 0.15
_LONGEST_GAP = 40  # frames dropped between blocks of time: a second of four cameras


class Split(NamedTuple):
    train: Frames
    validation: Frames
    spent: dict[str, int]  # for the key of an episode or of its opening, how many first frames are not test frames


def split(episodes: Sequence[Episode]) -> Split:
    keys = sorted({episode.key for episode in episodes})  # keys are hashes, so this shuffles
    result = _by_episode(episodes, keys) if len(keys) >= 3 else _by_time(episodes)
    if not (len(result.train) and len(result.validation)):
        raise UserError("There are too few frames to split into training, validation and test. Collect more.")
    return result


def _by_episode(episodes: Sequence[Episode], keys: list[str]) -> Split:
    held_out = max(1, round(_HELD_OUT * len(keys)))
    test, validation = set(keys[:held_out]), set(keys[held_out : 2 * held_out])
    used = [episode for episode in episodes if episode.key not in test]
    return Split(
        Frames([(episode, slice(None)) for episode in used if episode.key not in validation]),
        Frames([(episode, slice(None)) for episode in used if episode.key in validation]),
        merge_spent(_spend(episode, len(episode.offsets)) for episode in used),
    )


def _by_time(episodes: Sequence[Episode]) -> Split:
    train, validation, spent = [], [], []
    for episode in episodes:
        size = len(episode.offsets)
        gap = min(_LONGEST_GAP, size // 20)
        first_cut, second_cut = round((1 - 2 * _HELD_OUT) * size), round((1 - _HELD_OUT) * size)
        train.append((episode, slice(first_cut - gap)))
        validation.append((episode, slice(first_cut, second_cut - gap)))
        spent.append(_spend(episode, second_cut))
    return Split(Frames(train), Frames(validation), merge_spent(spent))


def _spend(episode: Episode, count: int) -> dict[str, int]:
    """The keys of its first 1, 2, 4, ... frames are kept too, by which a shorter copy of the episode is known."""
    lengths = (2**power for power in range(len(episode.openings).bit_length()))
    return {episode.opening_key(length): min(2 * length, count) for length in lengths} | {episode.key: count}


def merge_spent(records: Iterable[Mapping[str, int]]) -> dict[str, int]:
    merged: dict[str, int] = {}
    for record in records:
        merged |= {key: max(count, merged.get(key, 0)) for key, count in record.items()}
    return merged


def _first_unspent(episode: Episode, spent: Mapping[str, int]) -> int:
    first = spent.get(episode.key, 0)
    for length in range(1, len(episode.openings) + 1):
        count = spent.get(episode.opening_key(length), 0)
        has_grown = count == length  # then its next frames are neighbours of the last ones that were learned
        first = max(first, count + _LONGEST_GAP * has_grown)
    return first


def unspent(episodes: Sequence[Episode], spent: Mapping[str, int]) -> Frames:
    """The frames that a model has not learned from: its test split, and all of any new episode."""
    return Frames([(episode, slice(_first_unspent(episode, spent), None)) for episode in episodes])
