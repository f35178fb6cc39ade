"""What an agent's `notes()` said at one step. They come from other people's code, so nothing is taken on trust."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

MOST_VALUES = 200  # for each team
_LONGEST_TEXT, _LONGEST_STATE = 200, 40  # characters
_DEEPEST = 4  # levels of lists and dicts
_FARTHEST = 1e4  # m or pixels
_LARGEST = 1e300


class Notes(NamedTuple):
    belief: list[float] | None  # the puck's x and z, and their spread, in metres
    states: list[str]  # for each kart
    detections: list[list[float] | None]  # for each kart, the puck's pixel
    values: dict[str, float | str]  # everything else, under names such as `speed[0]` or `search.target[1]`


def read_notes(given: Any, team_size: int) -> Notes:
    rest = dict(given) if isinstance(given, dict) else {"notes": given}
    belief = _coordinates(rest.get("belief"), 3)
    if belief:
        del rest["belief"]
    states = [_text(state or "", _LONGEST_STATE) for state in _one_each(rest.pop("states", None), team_size)]
    detections = [_coordinates(pixel, 2) for pixel in _one_each(rest.pop("detections", None), team_size)]
    values = (item for name, value in rest.items() for item in _flatten(_text(name, _LONGEST_STATE), value, _DEEPEST))
    return Notes(belief, states, detections, dict(islice(values, MOST_VALUES)))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value


def _as_list(value: Any) -> list[Any]:
    value = _plain(value)
    return [_plain(item) for item in value] if isinstance(value, (list, tuple)) else []


def _one_each(value: Any, team_size: int) -> list[Any]:
    return (_as_list(value) + [None] * team_size)[:team_size]


def _text(value: Any, longest: int) -> str:
    return " ".join(str(value)[:longest].split())


def _coordinates(value: Any, count: int) -> list[float] | None:
    numbers = _as_list(value)
    if len(numbers) == count and all(isinstance(n, (int, float)) and abs(n) < _FARTHEST for n in numbers):
        return [round(float(number), 2) for number in numbers]
    return None


def _flatten(name: str, value: Any, depth: int) -> Iterator[tuple[str, float | str]]:
    value = _plain(value)
    if isinstance(value, str):
        yield name, _text(value, _LONGEST_TEXT)
    elif isinstance(value, (int, float)):
        if abs(value) < _LARGEST:  # which NaN is not
            yield name, float(f"{value:.5g}")
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            yield from _flatten(f"{name}.{_text(key, _LONGEST_STATE)}", item, depth - 1)
    elif depth:
        for index, item in enumerate(_as_list(value)):
            yield from _flatten(f"{name}[{index}]", item, depth - 1)
