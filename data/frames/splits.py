"""Training, validation and test frames, 70/15/15, with no neighbours on different sides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from data.frames.datasets import Episode, Frames
from data.support.errors import UserError

_HELD_OUT = 0.15
_LONGEST_GAP = 40  # frames dropped between blocks of time: a second of four cameras


class Split(NamedTuple):
    train: Frames
    validation: Frames
    spent: dict[str, int]  # for each episode, how many of its first frames are not test frames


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
        {episode.key: len(episode.offsets) for episode in used},
    )


def _by_time(episodes: Sequence[Episode]) -> Split:
    train, validation, spent = [], [], {}
    for episode in episodes:
        size = len(episode.offsets)
        gap = min(_LONGEST_GAP, size // 20)
        first_cut, second_cut = round((1 - 2 * _HELD_OUT) * size), round((1 - _HELD_OUT) * size)
        train.append((episode, slice(first_cut - gap)))
        validation.append((episode, slice(first_cut, second_cut - gap)))
        spent[episode.key] = second_cut
    return Split(Frames(train), Frames(validation), spent)


def unspent(episodes: Sequence[Episode], spent: Mapping[str, int]) -> Frames:
    """The frames that a model has not learned from: its test split, and all of any new episode."""
    return Frames([(episode, slice(spent.get(episode.key, 0), None)) for episode in episodes])
