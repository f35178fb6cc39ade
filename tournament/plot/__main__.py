"""Draw a training run's curves, or the paths, shots and heat maps of a recording or a league."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from data.storage.files import atomic_write
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from tournament.league import replays, store
from tournament.plot.tracks import MOST_TEAMS, tracks_in_league, tracks_in_recording

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "pdf", "svg")
_MAPS = ("paths", "shots", "heat")
_DOTS_AN_INCH = 150


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.plot", __doc__)
    parser.add_argument(
        "sources", nargs="+", type=Path, metavar="SOURCE", help="runs to compare, or recordings and leagues' folders"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/plot.png"), metavar="FILE", help="a png, pdf or svg"
    )
    parser.add_argument(
        "--show", nargs="+", metavar="NAME", help=f"only these: {', '.join(_MAPS)}; or words in the names of curves"
    )
    parser.add_argument("--teams", nargs="+", metavar="NAME", help=f"default: a league's best {MOST_TEAMS}")
    return parser.parse_args()


def _curves_folder(source: Path) -> Path | None:
    """A run keeps them in `curves`. Any other folder of TensorBoard's files will do as well."""
    return next((folder for folder in (source / "curves", source) if any(folder.glob("*tfevents*"))), None)


def _check_source(source: Path) -> None:
    if not source.exists():
        raise UserError(f"{source} does not exist.")
    if source.is_file() or _curves_folder(source) or (source / replays.INDEX).exists():
        return
    if (source / store.FILE_NAME).exists():
        raise UserError(f"{source} has results but no replays. Run its league with this release, to the end.")
    raise UserError(f"{source} is neither a training run with a `curves` folder nor a league's folder.")


def _curves_figure(options: argparse.Namespace) -> Figure:
    from tournament.plot import curves

    if options.teams:
        raise UserError("--teams is for recordings and leagues. A training run has only curves.")
    folders = [source.resolve() for source in options.sources]
    shared = os.path.commonpath([folder.parent for folder in folders])  # the legend leaves it out
    runs = {os.path.relpath(run, shared): curves.read_curves(_curves_folder(run) or run) for run in folders}
    unit = " or ".join(sorted(set(map(curves.step_unit, folders))))
    return curves.draw_curves(runs, curves.chosen_names(runs, options.show), unit)


def _maps_figure(options: argparse.Namespace) -> Figure:
    from tournament.plot.maps import draw_maps

    if unknown := [name for name in options.show or () if name not in _MAPS]:
        raise UserError(f"--show takes {', '.join(_MAPS)} for a recording or a league, not {unknown[0]!r}.")
    rows = []
    for source in options.sources:
        rows += (tracks_in_league if source.is_dir() else tracks_in_recording)(source, options.teams)
    print(f"Drawing {', '.join(tracks.name for tracks in rows)}. Choose teams with --teams.")
    return draw_maps(rows, options.show or _MAPS)


def main() -> None:
    options = _parse()
    file_format = options.output.suffix.lower().removeprefix(".")
    if file_format not in _FORMATS:
        raise UserError(f"{options.output} must end in .png, .pdf or .svg.")
    for source in options.sources:
        _check_source(source)
    check_outputs([options.output], [source for source in options.sources if source.is_file()])
    are_runs = [_curves_folder(source) is not None for source in options.sources]
    if any(are_runs) and not all(are_runs):
        raise UserError("Curves and matches make different figures. Draw them with one command each.")
    import matplotlib  # it is slow to load, so --help and mistakes do without it

    # A $ in a name is no formula, and type 42 fonts are the ones that publishers accept.
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):
        figure = _curves_figure(options) if all(are_runs) else _maps_figure(options)
        with atomic_write(options.output) as file:
            figure.savefig(file, format=file_format, dpi=_DOTS_AN_INCH)
    print(f"Saved {options.output}.")


if __name__ == "__main__":
    commands.run(main)
