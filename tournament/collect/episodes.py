"""One episode of collection, which becomes one shard."""

from __future__ import annotations

import zlib
from typing import Any, NamedTuple

import numpy as np

from data.labels import label_from_mask
from data.shards import encode_frame
from tournament.collect.scenes import ITEM_BOXES, PLAYERS, SCENES
from tournament.engine.game import Controls, Game, Player, kart_names

EPISODE_FRAMES = 200


class Episode(NamedTuple):
    kind: str
    graphics: str
    seed: int
    number: int
    frames: int

    @property
    def file_name(self) -> str:
        return f"{self.kind}-{self.graphics}-{self.seed}-{self.number:05}.pkl"


def plan(kind: str, graphics: str, seed: int, frames: int) -> list[Episode]:
    starts = range(0, frames, EPISODE_FRAMES)
    return [
        Episode(kind, graphics, seed, number, min(EPISODE_FRAMES, frames - start))
        for number, start in enumerate(starts)
    ]


def render(episode: Episode) -> list[dict[str, Any]]:
    rng = np.random.default_rng(zlib.crc32(episode.file_name.encode()))
    karts = rng.choice(kart_names(episode.graphics), PLAYERS).tolist()
    karts[rng.integers(PLAYERS)] = "wilber"  # our own kart, whose dark rear looks like a puck
    frames: list[dict[str, Any]] = []
    with Game([Player(kart) for kart in karts], episode.graphics, item_seed=int(rng.integers(2**31))) as game:
        for player, box in zip(rng.permutation(PLAYERS), ITEM_BOXES):  # arm them, so that projectiles appear
            game.place_kart(player, box, 1j)
        for _ in range(2):  # the cameras start far behind their karts
            game.step([Controls()] * PLAYERS)
        for controls in SCENES[episode.kind](game, rng):
            game.step(controls)
            snapshot = game.snapshot()
            teams, ball = (snapshot.team_state(0), snapshot.team_state(1)), snapshot.soccer_state()["ball"]
            for player in range(PLAYERS):
                label = label_from_mask(game.mask(player), teams[player % 2][player // 2], ball)
                frames.append(encode_frame(game.image(player), label))
            if len(frames) >= episode.frames:
                break
    return frames[: episode.frames]
