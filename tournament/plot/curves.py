"""A training run's curves, from its TensorBoard files."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator
from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator

from data.storage.files import read_json
from data.support.errors import UserError

_PANEL_INCHES = (3.6, 2.6)
_MOST_COLUMNS = 3
_SMOOTH_POINTS = 60  # a curve with over twice as many is drawn faintly, under this many means
_MARKED_POINTS = 30  # a curve with fewer gets a dot at each


class Curve(NamedTuple):
    steps: np.ndarray
    values: np.ndarray


def read_curves(folder: Path) -> dict[str, Curve]:
    """By name. Where a resumed run went over some steps again, the later values count."""
    events = EventAccumulator(str(folder), size_guidance={SCALARS: 0}, purge_orphaned_data=False).Reload()
    curves = {}
    for name in events.Tags()[SCALARS]:
        latest = {event.step: event.value for event in sorted(events.Scalars(name), key=lambda event: event.wall_time)}
        curves[name] = Curve(*np.array(sorted(latest.items())).T)
    if not curves:
        raise UserError(f"{folder} holds no curves yet. They appear once training has finished an epoch or a round.")
    return curves


def step_unit(run: Path) -> str:
    """What a run's steps count. Its settings hold how many of them it was to make."""
    settings = read_json(run / "settings.json") if (run / "settings.json").is_file() else {}
    return next((unit for unit in ("samples", "epochs") if unit in settings), "steps")


def chosen_names(runs: Mapping[str, Mapping[str, Curve]], words: Sequence[str] | None) -> list[str]:
    """The curves whose names hold one of the words, or all of them."""
    names = list(dict.fromkeys(name for curves in runs.values() for name in curves))
    for word in words or ():
        if not any(word in name for name in names):
            raise UserError(f"No curve has {word!r} in its name. They are: {', '.join(names)}.")
    return [name for name in names if not words or any(word in name for word in words)]


def _draw_curve(axes: Axes, curve: Curve, colour: str) -> None:
    if len(curve.steps) > 2 * _SMOOTH_POINTS:
        axes.plot(*curve, color=colour, alpha=0.25, linewidth=0.7)
        curve = Curve(*(np.array([part.mean() for part in np.array_split(row, _SMOOTH_POINTS)]) for row in curve))
    axes.plot(*curve, color=colour, marker="." if len(curve.steps) < _MARKED_POINTS else "")


def draw_curves(runs: Mapping[str, Mapping[str, Curve]], names: Sequence[str], unit: str) -> Figure:
    """A panel for each name, with a colour for each run."""
    columns = min(len(names), _MOST_COLUMNS)
    rows = math.ceil(len(names) / columns)
    figure = Figure((columns * _PANEL_INCHES[0], rows * _PANEL_INCHES[1]), layout="constrained")
    for panel, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, panel)
        axes.set_title(name.replace("_", " ").replace("/", ": "), fontsize="medium")
        axes.set_xlabel(unit)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
        for number, curves in enumerate(runs.values()):
            if name in curves:
                _draw_curve(axes, curves[name], f"C{number}")
    if len(runs) > 1:
        lines = [Line2D([], [], color=f"C{number}") for number in range(len(runs))]
        figure.legend(lines, list(runs), loc="outside upper center", ncols=columns, frameon=False)
    return figure
