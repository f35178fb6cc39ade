"""Run as a module in a new process: render a frame, and check its puck mask against the camera."""

from __future__ import annotations

import math

from data import rink
from data.frames.labels import VISIBLE_PIXELS, label_from_mask
from data.support import commands
from data.support.errors import UserError
from tournament.engine.game import Controls, Game, Player


def main() -> None:
    with Game([Player("tux")] * 2, "fast") as game:
        game.place_puck(rink.KICKOFF_SLOTS[0][0] + 3 + 8j, height=rink.PUCK_REST_Y)
        for _ in range(4):
            game.step([Controls()] * 2)
        snapshot = game.snapshot()
        label = label_from_mask(game.mask(0), snapshot.team_state(0)[0], snapshot.soccer_state()["ball"])
        is_blank = game.image(0).std() < 5
    if is_blank or label["puck_pixels"] <= VISIBLE_PIXELS or not label["extremes"]:
        raise UserError("The test frame is blank or has no puck mask. Rebuild the game data with --assets DIR.")
    left, top, right, bottom = label["extremes"]
    if math.dist(label["centre"], ((left[0] + right[0]) / 2, (top[1] + bottom[1]) / 2)) > 3:
        raise UserError("The test frame's puck mask is not where the camera puts the puck.")
    print(f"check: rendered a frame with {label['puck_pixels']} puck pixels where they should be")


if __name__ == "__main__":
    commands.run(main)
