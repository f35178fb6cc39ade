"""One episode of collection, which becomes one shard."""

from __future__ import annotations

import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from data.frames.groups import VARIANTS
from data.frames.labels import label_from_mask
from data.shards import GROUPS, encode_frame
from tournament.collect.groups import stage_groups
from tournament.collect.scenes import ITEM_BOXES, PLAYERS, SCENES
from tournament.engine.game import Controls, Game, Player, kart_names

KINDS = (*SCENES, GROUPS)
EPISODE_FRAMES = 200
# Steps from one drawn frame to the next. A match changes slowly, and `hd` is slow to draw.
_MATCH_STRIDE, _HD_STRIDE = 4, 3
Film = Generator[dict[str, Any], None, None]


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
    """Groups come in pairs of episodes, an even one in `fast` and an odd one in `graphics`, and are never cut."""
    if kind == GROUPS:
        pairs = range(-(-frames // (2 * EPISODE_FRAMES)))
        size = VARIANTS * -(-frames // (2 * len(pairs) * VARIANTS))
        looks = enumerate(("fast", graphics))
        return [Episode(kind, preset, seed, 2 * pair + look, size) for look, preset in looks for pair in pairs]
    starts = range(0, frames, EPISODE_FRAMES)
    return [
        Episode(kind, graphics, seed, number, min(EPISODE_FRAMES, frames - start))
        for number, start in enumerate(starts)
    ]


def _frames_of(game: Game, players: list[int]) -> Iterator[dict[str, Any]]:
    snapshot = game.snapshot()
    teams, ball = (snapshot.team_state(0), snapshot.team_state(1)), snapshot.soccer_state()["ball"]
    for player in players:
        yield encode_frame(game.image(player), label_from_mask(game.mask(player), teams[player % 2][player // 2], ball))


def _film_scene(episode: Episode, karts: list[Player], rng: np.random.Generator) -> Film:
    stride = _MATCH_STRIDE if episode.kind == "match" else _HD_STRIDE if episode.graphics == "hd" else 1
    with Game(karts, episode.graphics, item_seed=int(rng.integers(2**31))) as game:
        for player, box in zip(rng.permutation(PLAYERS), ITEM_BOXES):  # arm them, so that projectiles appear
            game.place_kart(player, box, 1j)
        for _ in range(2):  # the cameras start far behind their karts
            game.step([Controls()] * PLAYERS, draw=False)
        for step, controls in enumerate(SCENES[episode.kind](game, rng), 1):
            game.step(controls, draw=step % stride == 0)
            if step % stride == 0:
                yield from _frames_of(game, list(range(PLAYERS)))


def _film_groups(episode: Episode, karts: list[Player], _: np.random.Generator) -> Film:
    pair, viewer = divmod(episode.number, 2)  # the viewer is red in one look and blue in the other
    with Game(karts, episode.graphics, cameras=[viewer]) as game:
        for crowd in stage_groups(game, viewer, np.random.default_rng([episode.seed, pair])):
            for frame in _frames_of(game, [viewer]):
                yield frame | {"others": [[spot.real, spot.imag] for spot in crowd]}


def render(episode: Episode) -> list[dict[str, Any]]:
    rng = np.random.default_rng(
        [zlib.crc32(f"{episode.kind} {episode.graphics}".encode()), episode.seed, episode.number]
    )
    karts = rng.choice(kart_names(episode.graphics), PLAYERS).tolist()
    karts[rng.integers(PLAYERS)] = "wilber"  # our own kart, whose dark rear looks like a puck
    film = _film_groups if episode.kind == GROUPS else _film_scene
    with closing(film(episode, [Player(kart) for kart in karts], rng)) as frames:
        return list(islice(frames, episode.frames))
