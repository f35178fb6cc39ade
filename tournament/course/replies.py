"""Which replies the course's grader takes from a team, and what the engine makes of them.

This runs in the team's own process, so it needs only the standard library, on Python 3.9 or later.
"""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

RANGES = {"steer": (-1.0, 1.0), "acceleration": (0.0, 1.0)}
SWITCHES = ("brake", "nitro", "drift", "rescue", "fire")
_COASTING = {**dict.fromkeys(RANGES, 0.0), **dict.fromkeys(SWITCHES, False)}  # in the engine's order
_DEFAULT_KART = "tux"
Notices = dict[str, str]  # sentences by topic, so that each is said once


class Refusal(Exception):
    """The grader would give up on this reply. The message says what to change."""


def take_kart_names(reply: Any, karts: int, notices: Notices) -> list[str]:
    """The name that the grader gives the engine for each kart, from what `new_match` returned."""
    if not (reply is None or isinstance(reply, (str, list))):
        raise Refusal(f"new_match must return a list of kart names or None, not {reply!r:.80}. Write it as ['tux'].")
    if reply and isinstance(reply, str):
        notices["kart names"] = (
            f"new_match returned the string {reply!r:.80}. The course's grader takes each letter for a kart's name, "
            f"and so plays {_DEFAULT_KART}. Return [{reply!r:.80}]."
        )
        reply = None
    names = reply or [_DEFAULT_KART]
    return [_kart_name(names[kart % len(names)]) for kart in range(karts)]


def _kart_name(name: Any) -> str:
    if isinstance(name, bytes):
        name = name.decode(errors="replace")
    if not isinstance(name, str):
        raise Refusal(f"a kart's name must be a string such as 'tux', not {name!r:.80}.")
    return str.__str__(name) or _DEFAULT_KART  # a subclass, such as an enum's member, counts by its letters


def take_actions(reply: Any, karts: int, notices: Notices) -> list[tuple[Any, ...]]:
    """What the grader gives the engine for each kart, from what `act` returned. Nothing is clamped.

    Each tuple is in the order of `Controls`.
    """
    try:  # anything with a length and numbered items will do
        actions: list[Any] = [reply[kart] if reply is not None and kart < len(reply) else {} for kart in range(karts)]
    except Exception:
        raise Refusal(f"act must return a list with one dict a kart, not {reply!r:.80}.") from None
    return [_take_action(action, notices) for action in actions]


def _take_action(action: Any, notices: Notices) -> tuple[Any, ...]:
    try:
        given = {**action}
    except Exception:
        raise Refusal(f"an action must be a dict, not {action!r:.80}. Use {{}} for a kart that coasts.") from None
    controls = _COASTING.copy()
    for key, value in given.items():
        if key in RANGES:
            controls[key] = _amount(key, value, notices)
        elif key in SWITCHES:
            controls[key] = _switch(key, value)
        else:
            raise Refusal(f"{key!r:.80} is not a control. Use only {', '.join(_COASTING)}.")
    return tuple(controls.values())


def _amount(key: str, value: Any, notices: Notices) -> float:
    try:
        # The engine's own conversion: unlike `float`, it does not read text.
        number = value if type(value) is float else ctypes.c_double(value).value
    except Exception:
        raise Refusal(f"{key} must be one number, not {value!r:.80}. Convert it with float() or .item().") from None
    low, high = RANGES[key]
    if not low <= number <= high:
        notices.setdefault(key, f"{key} was {number:g}. {_effect(key, number)} Keep it from {low:g} to {high:g}.")
    return number


def _effect(key: str, number: float) -> str:
    passed_on = "The course's grader passes that on, and the engine"
    if not math.isfinite(number):
        return f"{passed_on} makes of it whatever its processor does."
    if key == "acceleration" and number < 0:
        return f"{passed_on} wraps it round, so that -0.1 is nearly full throttle. To reverse, use brake."
    return f"{passed_on} cuts it off."


def _switch(key: str, value: Any) -> bool:
    """The engine takes the truth of numbers and of None, but not of text or of containers."""
    if hasattr(type(value), "__bool__") and not isinstance(value, (str, bytes)):  # NumPy's strings have that method
        with suppress(Exception):  # an array of several numbers has no truth
            return bool(value)
    raise Refusal(f"{key} must be True, False or one number, not {value!r:.80}. Convert it with bool().")


def what_the_course_would_do(take: Callable[[Any, int, Notices], object], reply: Any, karts: int) -> Notices:
    """For lenient runners. `take` is `take_actions` or `take_kart_names`. It is empty if the course sees no fault."""
    notices: Notices = {}
    try:
        take(reply, karts, notices)
    except Refusal as refusal:
        notices[take.__name__] = f"the course's grader would mark this 0: {refusal}"
    return notices
