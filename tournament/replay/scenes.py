"""What a replay shows of one recorded step."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from agents.world import on_ice, read_karts
from data.recordings import TEAMS

TEAM_COLOURS = ("#d62f2f", "#1f5fd6")


class Kart(NamedTuple):
    team: int
    position: complex
    heading: complex
    state: str
    image: np.ndarray | None
    detection: list[float] | None


class Scene(NamedTuple):
    score: list[int]
    puck: complex
    karts: list[Kart]
    beliefs: list[list[float] | None]  # for each team: x, z and spread


def _item(items: Any, index: int) -> Any:
    return items[index] if isinstance(items, (list, tuple, np.ndarray)) and index < len(items) else None


def _numbers(value: Any, count: int) -> list[float] | None:
    """Notes come from other people's agents, and ones of the wrong shape are left out."""
    fits = (
        isinstance(value, list)
        and len(value) == count
        and all(isinstance(n, (int, float)) and abs(n) < 1e4 for n in value)
    )
    return value if fits else None


def scene_of(frame: dict[str, Any]) -> Scene:
    karts, beliefs = [], []
    for team, key in enumerate(TEAMS):
        notes = frame.get(f"{key}_notes")
        notes = notes if isinstance(notes, dict) else {}
        beliefs.append(_numbers(notes.get("belief"), 3))
        poses = read_karts(frame[f"{key}_state"], 1)
        for index, pose in enumerate(zip(poses.position[0].tolist(), poses.heading[0].tolist())):
            state = str(_item(notes.get("states"), index) or "")[:40].replace("\n", " ")
            detection = _numbers(_item(notes.get("detections"), index), 2)
            karts.append(Kart(team, *pose, state, _item(frame.get(f"{key}_images"), index), detection))
    soccer = frame["soccer_state"]
    return Scene([int(goals) for goals in soccer["score"]], on_ice(soccer["ball"]["location"]), karts, beliefs)
