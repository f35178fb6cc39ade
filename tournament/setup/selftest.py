"""Render one frame with a graphics setting, and check its colours and its puck mask. Set-up runs this."""

from __future__ import annotations

import math
import sys

import numpy as np

from data import rink
from data.camera import HEIGHT
from data.frames.labels import VISIBLE_PIXELS, Label, label_from_mask
from data.support import commands
from data.support.errors import UserError
from tournament.engine.game import Controls, Game, Player
from tournament.setup.assets import REMEDY

_PUCK_PLACE = rink.KICKOFF_SLOTS[0][0] + 3 + 8j  # in plain view of red's first kart
_CAMERA_STEPS = 4  # for the camera to come in behind the kart
_ICE_COLOUR = {"fast": (129, 179, 181), "lit": (132, 167, 170)}  # the mean of the frame's lower half, in RGB
_COLOUR_TOLERANCE = 10  # of 255 levels
_MASK_TOLERANCE = 3  # pixels


def render(graphics: str) -> tuple[np.ndarray, Label]:
    with Game([Player("tux")] * 2, graphics, cameras=[0]) as game:
        game.place_puck(_PUCK_PLACE, height=rink.PUCK_REST_Y)
        for _ in range(_CAMERA_STEPS):
            game.step([Controls()] * 2)
        snapshot = game.snapshot()
        label = label_from_mask(game.mask(0), snapshot.team_state(0)[0], snapshot.soccer_state()["ball"])
        return np.array(game.image(0)), label


def check(graphics: str, image: np.ndarray, label: Label) -> None:
    colour = image[HEIGHT // 2 :].mean(axis=(0, 1)).round()
    if abs(colour - _ICE_COLOUR[graphics]).max() > _COLOUR_TOLERANCE:
        raise UserError(f"The ice in the test frame has the colour {colour}, not {_ICE_COLOUR[graphics]}. {REMEDY}")
    if label["puck_pixels"] <= VISIBLE_PIXELS or not label["extremes"]:
        raise UserError(f"The test frame has no puck mask. {REMEDY}")
    left, top, right, bottom = label["extremes"]
    if math.dist(label["centre"], ((left[0] + right[0]) / 2, (top[1] + bottom[1]) / 2)) > _MASK_TOLERANCE:
        raise UserError("The test frame's puck mask is not where the camera puts the puck.")


def main() -> None:
    graphics = sys.argv[1]
    image, label = render(graphics)
    check(graphics, image, label)
    print(f"check: `{graphics}` drew the ice in its colour, and {label['puck_pixels']} puck pixels in their place")


if __name__ == "__main__":
    commands.run(main)
