"""Where an episode starts."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from data import rink

_GAP = 3.0  # m between team-mates
_FROM_BOARDS = 1.5  # m
_OUT_OF_THE_WAY = 40 - 30j


class Layout(NamedTuple):
    """A point or a direction is the complex number x + iz, and red attacks +z."""

    puck: complex
    puck_velocity: complex
    kart: complex  # red's first; its team-mates line up beside it
    heading: complex
    opponent: complex | None = None  # blue's first; without it, blue starts out of the way
    opponent_heading: complex = -1j

    def karts(self, team_size: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions and the headings, each with a row for red and a row for blue."""
        gaps, parked = _GAP * np.arange(team_size), self.opponent is None
        red_heading, blue_heading = (
            heading / abs(heading) for heading in (self.heading, 1j if parked else self.opponent_heading)
        )
        red = self.kart - 1j * gaps * red_heading
        blue = _OUT_OF_THE_WAY + 1j * gaps if self.opponent is None else self.opponent - 1j * gaps * blue_heading
        headings = np.repeat([[complex(red_heading)], [blue_heading]], team_size, 1)
        return rink.inside(np.array([red, blue]), _FROM_BOARDS), headings
