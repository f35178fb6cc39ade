"""Turn whatever an agent returns into controls that are safe for the engine."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from tournament.course.replies import RANGES, SWITCHES
from tournament.match.result import Forfeit, Status

_IDLE = {**dict.fromkeys(RANGES, 0.0), **dict.fromkeys(SWITCHES, False)}  # in the order of `Controls`


class InvalidReply(Forfeit):
    def __init__(self, message: str) -> None:
        super().__init__(Status.INVALID, message)


def _number(key: str, value: Any) -> float:
    if value is None and key not in RANGES:  # the engine reads it as False
        return 0.0
    try:
        plain = value.item() if hasattr(value, "item") else value  # NumPy and torch, with or without gradients
        return math.copysign(plain, plain)  # as a float; unlike float(), it refuses text
    except (TypeError, ValueError, RuntimeError, OverflowError):
        raise InvalidReply(f"{key} must be one number, not {value!r:.80}") from None


def read_actions(reply: Any, karts: int, notices: dict[str, str]) -> list[tuple[Any, ...]]:
    """One tuple a kart, in the order of `Controls`. Values that had to be changed are described in `notices`."""
    if reply is None:
        reply = ()
    if not isinstance(reply, (list, tuple)):
        raise InvalidReply(f"act must return a list with one dict a kart, not {reply!r:.80}")
    controls = []
    for kart in range(karts):
        action = reply[kart] if kart < len(reply) else {}
        if not isinstance(action, (dict, Mapping)):
            raise InvalidReply(f"an action must be a dict, not {action!r:.80}")
        values = _IDLE.copy()
        for key, given in action.items():
            if key not in values:
                raise InvalidReply(f"{key!r:.80} is not a control; they are {', '.join(values)}")
            number = _number(key, given)
            if math.isnan(number):  # common features divide by zero while a blast holds a kart nose down
                notices.setdefault(f"{key} NaN", f"{key} was NaN, which counts as 0 here.")
                continue
            if key not in RANGES:
                values[key] = number != 0
                continue
            low, high = RANGES[key]
            values[key] = min(max(number, low), high)
            if values[key] != number:
                notices.setdefault(key, f"{key} {number:g} was clamped to {low:g}..{high:g} here.")
        controls.append(tuple(values.values()))
    return controls


def read_kart_names(reply: Any, karts: int) -> list[str]:
    names = [reply] if isinstance(reply, str) and reply else reply
    if names is None or (isinstance(names, (str, list, tuple)) and not names):
        names = ["tux"]
    if not (isinstance(names, (list, tuple)) and all(isinstance(name, str) for name in names)):
        raise InvalidReply(f"new_match must return a list of kart names or None, not {reply!r:.80}")
    return [str(names[index % len(names)]) for index in range(karts)]
