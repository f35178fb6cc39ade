"""Where a drill starts."""

from __future__ import annotations

from typing import NamedTuple


class Layout(NamedTuple):
    puck: complex
    puck_velocity: complex
    kart: complex  # red's first; its team-mates line up beside it
    heading: complex
