"""The game's dicts as tensors. The trainers make these same tensors themselves, so leave their meaning as it is.

A state has one row for each of the team's N karts. The rink is turned so that the team always attacks towards +z, and
a point on the ice is (x, z) in metres. Each row holds four karts: the kart itself, its team-mate, the opponent that is
nearest to the puck, and the next one.

    position, heading, velocity  (N, 4, 2)  a heading has the length 1, and a velocity is in m/s
    height, tilt, item           (N, 4)     tilt is 0 upright and 1 on the roof; item 2 is a cake, 3 a ball, 7 a swatter
    puck, puck_velocity          (N, 2)
    team                         (N,)       0 is red and 1 is blue
"""

import math
from typing import Any

import torch

State = dict[str, torch.Tensor]
STEP_SECONDS = 0.1
TELEPORT = 8.0  # m; a puck that goes further in one step has been put back on the spot


def read_state(team: int, players: list[Any], opponents: list[Any], puck: list[float], last_puck: list[float]) -> State:
    def on_ice(vectors: Any) -> torch.Tensor:
        return torch.tensor(vectors, dtype=torch.float32)[..., ::2] * (1 - 2 * team)  # the engine's y points up

    nearest = sorted(opponents, key=lambda player: math.dist(player["kart"]["location"][::2], puck[::2])) * 2
    rows = [[player, mate, *nearest[:2]] for player, mate in zip(players, players[1:] + players[:1])]

    def column(key: str) -> list[Any]:
        return [[player["kart"][key] for player in row] for row in rows]

    position, rotation = on_ice(column("location")), torch.tensor(column("rotation"))
    moved = on_ice(puck) - on_ice(last_puck)  # the game does not tell the puck's velocity
    return {
        "position": position,
        "heading": torch.nn.functional.normalize(on_ice(column("front")) - position, dim=-1),
        "velocity": on_ice(column("velocity")),
        "height": torch.tensor(column("location"))[..., 1],
        "tilt": rotation[..., 0] ** 2 + rotation[..., 2] ** 2,
        "item": torch.tensor([[float(powerup["type"]) for powerup in row] for row in column("powerup")]),
        "puck": on_ice([puck] * len(rows)),
        "puck_velocity": (moved * (moved.norm() <= TELEPORT) / STEP_SECONDS).repeat(len(rows), 1),
        "team": torch.full([len(rows)], float(team)),
    }
