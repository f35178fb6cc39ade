"""The options that say which frames a command reads."""

from __future__ import annotations

import argparse
from pathlib import Path

from data.frames.datasets import Episode, index_episodes
from data.frames.pictures import COORDINATES, OFF_SCREEN, LabelMeaning
from data.support import commands
from data.support.errors import UserError


def add_data_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        type=Path,
        metavar="DATA",
        help="collector folders, recordings with images, or folders of pictures with CSV labels or masks",
    )
    labels = parser.add_argument_group("what the labels of your own pictures mean")
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in COORDINATES.items())
    labels.add_argument("--coordinates", choices=COORDINATES, help=meanings)
    labels.add_argument(
        "--columns",
        nargs="+",
        type=commands.COUNT,
        metavar="N",
        help="of x and y in a CSV label, from 1, and perhaps of a flag that is 0 for a hidden puck",
    )
    labels.add_argument("--off_screen", choices=OFF_SCREEN, help="the puck, where its label is on the picture's edge")
    labels.add_argument("--puck_value", type=commands.COUNT, metavar="N", help="of the puck's pixels in a mask")


def add_agent_options(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--agent", type=Path, metavar="FOLDER", help=purpose)
    parser.add_argument(
        "--network", default="network.Network", metavar="MODULE.CLASS", help="the torch module inside the agent"
    )


def label_meaning(options: argparse.Namespace) -> LabelMeaning:
    if options.columns and len(options.columns) not in (2, 3):
        raise UserError("--columns takes two numbers, for x and y, or three, with the flag for a visible puck.")
    return LabelMeaning(*(getattr(options, name) for name in LabelMeaning._fields))


def read_episodes(options: argparse.Namespace, cache: Path) -> list[Episode]:
    return index_episodes(options.data, cache, label_meaning(options), commands.progress, notify=print)
