"""Paths, shots and heat maps on the rink, with a row for each team."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from scipy.ndimage import gaussian_filter

from data import rink
from tournament.league.wording import counted
from tournament.plot.tracks import TO_PAGE, Tracks

_PANEL_INCHES = (3.6, 3.1)
_HALF_LENGTH, _HALF_WIDTH = 70, 50  # m that a panel shows
_MOST_PATHS = 4  # matches; more would hide one another
_BLUR = 2.5  # m
_SHOT_SECONDS = 0.5  # a shot's line is as long as the puck travels in this time
_KINDS_OF_SHOT = {"Scored": ("#d55e00", "*", 90), "On target": ("#0072b2", "o", 16), "Wide": ("#999999", "x", 16)}
# All heat maps share one scale, so that they can be compared: a share of the time for each 100 square metres.
_HEAT_SCALE, _HEAT_COLOURS = PowerNorm(0.5, vmin=0, vmax=10), "YlOrRd"


def _draw_rink(axes: Axes) -> Polygon:
    outline = rink.outline() * TO_PAGE
    boards = Polygon(np.column_stack([outline.real, outline.imag]), fill=False, edgecolor="#44505c", zorder=3)
    axes.add_patch(boards)
    axes.vlines(0, outline.imag.min(), outline.imag.max(), "#b8c2cc", linewidth=0.7)
    axes.vlines([-rink.GOAL_Z - 1, rink.GOAL_Z + 1], -rink.GOAL_HALF_WIDTH, rink.GOAL_HALF_WIDTH, "black", linewidth=3)
    axes.set(xlim=(-_HALF_LENGTH, _HALF_LENGTH), ylim=(-_HALF_WIDTH, _HALF_WIDTH), aspect="equal", xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    return boards


def _legend(axes: Axes) -> None:
    tight = {"columnspacing": 0.8, "handletextpad": 0.3, "handlelength": 1.2}
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0.03), ncols=3, frameon=False, fontsize="small", **tight)


def _draw_paths(axes: Axes, tracks: Tracks) -> str:
    _draw_rink(axes)
    matches = len(tracks.puck)
    shown = np.linspace(0, matches - 1, min(matches, _MOST_PATHS)).astype(int)
    for match in shown:
        paths = {f"Kart {kart + 1}": (path, f"C{kart}") for kart, path in enumerate(tracks.karts[match].T)}
        for label, (path, colour) in (paths | {"Puck": (tracks.puck[match], "#222222")}).items():
            axes.plot(path.real, path.imag, color=colour, linewidth=0.7, alpha=0.7, label=None if match else label)
    _legend(axes)
    return "Paths" if len(shown) == matches else f"Paths in {len(shown)} of the matches"


def _draw_shots(axes: Axes, tracks: Tracks) -> str:
    _draw_rink(axes)
    kinds = np.array(["Scored" if shot.scored else "On target" if shot.on_target else "Wide" for shot in tracks.shots])
    all_origins = np.array([shot.position for shot in tracks.shots], complex)
    all_flights = np.array([shot.velocity for shot in tracks.shots], complex) * _SHOT_SECONDS
    for layer, (kind, (colour, marker, size)) in enumerate(_KINDS_OF_SHOT.items()):
        chosen = np.flatnonzero(kinds.astype(str) == kind)
        origins, flights = all_origins[chosen], all_flights[chosen]
        lines = np.array([origins, origins + flights])
        axes.plot(lines.real, lines.imag, color=colour, linewidth=0.6, alpha=0.6, zorder=1)
        label = f"{kind} ({len(chosen)})"
        axes.scatter(origins.real, origins.imag, size, colour, marker=marker, label=label, zorder=6 - layer, lw=0.7)
    _legend(axes)
    return "Shots"


def heat_of(points: Sequence[np.ndarray]) -> np.ndarray:
    """For each square metre of the panel, the percentage of the points that lie in 100 square metres round it."""
    everywhere = np.concatenate([part.ravel() for part in points])
    in_play = everywhere[np.isfinite(everywhere)]
    edges = [np.arange(-half, half + 1) for half in (_HALF_WIDTH, _HALF_LENGTH)]
    counts = np.histogram2d(in_play.imag, in_play.real, edges)[0]
    return gaussian_filter(counts, _BLUR) * 100 * 100 / max(len(in_play), 1)


def _draw_heat(axes: Axes, points: Sequence[np.ndarray]) -> None:
    extent = (-_HALF_LENGTH, _HALF_LENGTH, -_HALF_WIDTH, _HALF_WIDTH)
    image = axes.imshow(heat_of(points), _HEAT_COLOURS, _HEAT_SCALE, origin="lower", extent=extent)
    image.set_clip_path(_draw_rink(axes))


def _draw_kart_heat(axes: Axes, tracks: Tracks) -> str:
    _draw_heat(axes, tracks.karts)
    return "Where its karts were"


def _draw_puck_heat(axes: Axes, tracks: Tracks) -> str:
    _draw_heat(axes, tracks.puck)
    return "Where the puck was"


# Each draws one panel and returns its title.
_PANELS: dict[str, list[Callable[[Axes, Tracks], str]]] = {
    "paths": [_draw_paths],
    "shots": [_draw_shots],
    "heat": [_draw_kart_heat, _draw_puck_heat],
}


def draw_maps(teams: Sequence[Tracks], kinds: Sequence[str]) -> Figure:
    panels = [draw for kind in dict.fromkeys(kinds) for draw in _PANELS[kind]]
    width, height = _PANEL_INCHES
    figure = Figure((len(panels) * width + 1, len(teams) * height + 0.4), layout="constrained")
    grid = figure.subplots(len(teams), len(panels), squeeze=False)
    for row, tracks in zip(grid, teams):
        for axes, draw in zip(row, panels):
            axes.set_title(draw(axes, tracks), fontsize="medium")
        row[0].set_ylabel(f"{fill(tracks.name, 26)}\n{counted(len(tracks.puck), 'match', 'matches')}", weight="bold")
    if "heat" in kinds:
        key, label = ScalarMappable(_HEAT_SCALE, _HEAT_COLOURS), "% of the time in each 100 m²"
        figure.colorbar(key, ax=grid, label=label, ticks=[0, 1, 2, 5, 10], extend="max", shrink=0.9 / len(teams))
    figure.supxlabel("Each team attacks the goal on the right.", fontsize="small")
    return figure
