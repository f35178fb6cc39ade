"""What your network is told. Add, remove or change any feature: the network's size follows by itself.

`state.py` says what is in a state. TorchScript compiles this file, so use tensors, and keep constants in functions.
"""

import torch
from torch import Tensor

from .state import State


def length(vectors: Tensor) -> Tensor:
    return torch.hypot(vectors[..., :1], vectors[..., 1:])


def seen_along(direction: Tensor, vectors: Tensor) -> Tensor:
    """The vectors as (ahead, to the right), for someone who faces in that direction."""
    x, z = vectors[..., 0], vectors[..., 1]
    return torch.stack(
        [x * direction[..., 0] + z * direction[..., 1], x * direction[..., 1] - z * direction[..., 0]], -1
    )


def squash(offsets: Tensor, metres: float) -> Tensor:
    """Fine detail within about that distance, and only the direction far beyond it."""
    return offsets * (1.5 / (length(offsets) + metres))


def near_boards(points: Tensor) -> Tensor:
    """For the side, the end and the corner: 1 at those boards, and fading to 0 away from them."""
    x, z = points[:, 0].abs(), points[:, 1].abs()
    gaps = torch.stack([46.0 - x, 64.5 - z, 65.2 - 0.707 * (x + z)], -1)
    return torch.exp(gaps.clamp(min=0.0) * -0.2)


def mirror_sign(state: State) -> Tensor:
    """-1 for a kart in the left half. It is shown the mirror image, so the network has only one half to learn."""
    return 1.0 - 2.0 * (state["position"][:, 0, 0] < 0.0).float()


def features(state: State) -> Tensor:
    """One row of numbers for each kart. A network learns best from numbers that are near 1 in size."""
    per_metre, per_speed = 1.0 / 40.0, 1.0 / 15.0
    sign = mirror_sign(state)
    mirror = torch.stack([sign, torch.ones_like(sign)], -1)
    positions, velocities = state["position"] * mirror[:, None], state["velocity"] * mirror[:, None]
    position, velocity, heading = positions[:, 0], velocities[:, 0], state["heading"][:, 0] * mirror
    puck, puck_velocity = state["puck"] * mirror, state["puck_velocity"] * mirror

    to_puck, to_goal = puck - position, torch.tensor([0.0, 64.5]) - puck
    shot = to_goal / (length(to_goal) + 1e-6)
    seconds_to_puck = (length(to_puck) / 20.0).clamp(max=1.5)
    puck_ahead = seen_along(heading, to_puck)
    on_the_rink = [position * per_metre, heading, puck * per_metre, puck_velocity * per_speed, squash(to_goal, 15.0)]
    from_the_kart = [
        seen_along(heading, velocity) * per_speed,
        puck_ahead * per_metre,
        squash(puck_ahead, 3.0),
        seen_along(heading, puck_velocity - velocity) * per_speed,
        squash(seen_along(heading, to_puck + puck_velocity * seconds_to_puck), 5.0),  # where they could meet
        seen_along(heading, shot),
    ]
    along_the_shot = [squash(seen_along(shot, to_puck), 3.0), seen_along(shot, puck_velocity) * per_speed]
    boards = [2.0 * near_boards(position), 2.0 * near_boards(puck), torch.sign(puck[:, :1]) * near_boards(puck)[:, :1]]
    other_karts = [
        squash(seen_along(heading[:, None], positions[:, 1:] - position[:, None]), 6.0).flatten(1),
        squash(seen_along(shot[:, None], positions[:, 1:] - puck[:, None]), 8.0).flatten(1),
        seen_along(shot[:, None], velocities[:, 1:]).flatten(1) * per_speed,
        torch.log1p(length(positions - puck[:, None])).flatten(1) - 2.5,  # who is nearest to the puck
    ]
    item = state["item"][:, 0]
    in_the_air, flipped = state["height"][:, 0] > 1.5, state["tilt"][:, 0] > 0.35
    flags = 2.0 * torch.stack([in_the_air, flipped, item == 2.0, item == 3.0, item == 7.0], -1).float()
    return torch.cat(on_the_rink + from_the_kart + along_the_shot + boards + other_karts + [flags], 1)
