"""The viewer's markup, style and script, and the drawing that it shares with `tournament.play`."""

from __future__ import annotations

from pathlib import Path

import jinja2
from markupsafe import Markup

from data import rink
from data.camera import HEIGHT, WIDTH
from tournament.replay.scenes import TEAM_COLOURS

_FOLDER = Path(__file__).parent

# The script knows these as RINK.
_RINK = {
    "outline": [(point.real, point.imag) for point in rink.outline().tolist()],
    "goalZ": rink.GOAL_Z,
    "goalBackZ": rink.GOAL_BACK_Z,
    "goalHalfWidth": rink.GOAL_HALF_WIDTH,
    "puckRadius": rink.PUCK_RADIUS,
    "stepSeconds": rink.STEP_SECONDS,
    "colours": TEAM_COLOURS,
    "camera": (WIDTH, HEIGHT),
}


def templates(*folders: Path) -> jinja2.Environment:
    """Templates from `folders` and from here. In them, `inline(name, ...)` pastes files of script or style."""
    loader = jinja2.FileSystemLoader([*folders, _FOLDER])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)

    def inline(*names: str) -> Markup:
        return Markup("\n".join(loader.get_source(environment, name)[0] for name in names))

    environment.globals.update(inline=inline, rink=_RINK)
    return environment
