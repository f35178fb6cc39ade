"""The options that every environment shares, checked. A wrong one is a ValueError that names it."""

from __future__ import annotations

import cmath
from collections.abc import Callable, Mapping, Sequence
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np

from data import rink
from tournament.environment.drills import DRILLS
from tournament.environment.drills.layout import Layout
from tournament.surrogate.karts import WEIGHT_CLASSES

# None is a kick-off with the puck near the centre, and a complex number is one with the puck there.
Start = Layout | complex | None
StartOption = Start | tuple[float, float] | str | Callable[[np.random.Generator], Any]
_PETTINGZOOS_PROBE = {"options": 1}  # its conformance test demands that `reset` takes this


def check_choice(name: str, value: Any, allowed: Sequence[Any]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in allowed):
        raise ValueError(f"{name} must be one of {tuple(allowed)}, not {value!r}")


def check_count(name: str, value: Any, most: float = np.inf) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and 1 <= int(value) <= most):
        limit = "" if most == np.inf else f" and at most {most}"
        raise ValueError(f"{name} must be a whole number, at least 1{limit}, not {value!r}")


def kart_names(karts: str | Sequence[str], team_size: int) -> list[str]:
    """One name for each kart. A short list cycles, as in the course."""
    names = [karts] if isinstance(karts, str) else list(karts)
    if not 1 <= len(names) <= team_size:
        raise ValueError(f"karts must be a name or a list of 1 to {team_size}, not {karts!r}")
    for name in names:
        check_choice("each of karts", name, sorted(WEIGHT_CLASSES))
    return [names[row % len(names)] for row in range(team_size)]


def start_or_drill(start: StartOption, drill: str | None) -> StartOption:
    check_choice("drill", drill, (None, *DRILLS))
    if drill and start is not None:
        raise ValueError("Give a drill or a start, not both.")
    draw_start(drill or start, np.random.default_rng(0))
    return drill or start


def start_in(options: Mapping[str, Any] | None, default: StartOption) -> StartOption:
    """From the `options` of `reset`."""
    if options is None or options == _PETTINGZOOS_PROBE:
        return default
    if not isinstance(options, Mapping) or set(options) - {"start"}:
        raise ValueError(f"The only option of reset is 'start', and it was given {options!r}")
    return options.get("start", default)


def draw_start(start: StartOption, rng: np.random.Generator) -> Start:
    if isinstance(start, str):
        check_choice("a start's name", start, tuple(DRILLS))
        return DRILLS[start](rng)
    drawn = start(rng) if callable(start) else start
    if drawn is None:
        return None
    if not isinstance(drawn, Layout):
        return _on_the_rink("start", drawn)
    opponent = None if drawn.opponent is None else _on_the_rink("opponent", drawn.opponent)
    velocity, heading, opponent_heading = (
        _vector(name, getattr(drawn, name)) for name in ("puck_velocity", "heading", "opponent_heading")
    )
    if not (heading and opponent_heading):
        raise ValueError(f"A heading cannot be 0, as in {drawn}")
    puck, kart = _on_the_rink("puck", drawn.puck), _on_the_rink("kart", drawn.kart)
    return Layout(puck, velocity, kart, heading, opponent, opponent_heading)


def _vector(name: str, value: Any) -> complex:
    is_pair = isinstance(value, (tuple, list, np.ndarray)) and np.shape(value) == (2,)
    vector = complex(*value) if is_pair and all(isinstance(part, Real) for part in value) else value
    if not (isinstance(vector, Complex) and cmath.isfinite(vector)):
        raise ValueError(f"{name} must be a pair (x, z) or a complex number, not {value!r}")
    return complex(vector)


def _on_the_rink(name: str, value: Any) -> complex:
    point = _vector(name, value)
    if rink.nearest_wall(np.array(point))[0] < 0:
        raise ValueError(f"{name} is outside the rink: {value!r}")
    return point
