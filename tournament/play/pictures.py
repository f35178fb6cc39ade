"""A moment of the match, and the sidekick's orders, as the page takes them."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from agents.sidekick.sidekick import Sidekick
from agents.world import on_ice
from data.rink import STEP_SECONDS
from tournament.match.loop import Step
from tournament.replay.drawing import camera_strip
from tournament.replay.scenes import scene_of_step

_JPEG_QUALITY = 85


def _pair(point: complex) -> list[float]:
    return [round(point.real, 3), round(point.imag, 3)]


def _item(kart: dict[str, Any]) -> str:
    names = {number: name.lower() for name, number in kart["powerup"]["Type"].items() if number}
    return names.get(kart["powerup"]["type"], "")


def picture_of(step: Step, camera_players: Sequence[int]) -> dict[str, Any]:
    scene, states = scene_of_step(step), [step.snapshot.team_state(side) for side in (0, 1)]
    karts = []
    for player, kart in enumerate(scene.karts):
        side, row = player % 2, player // 2
        notes, state = scene.notes[side], states[side][row]["kart"]
        karts.append(
            {
                "position": _pair(kart.position),
                "heading": _pair(kart.heading),
                "velocity": _pair(on_ice(state["velocity"])),
                "controls": kart.controls,
                "item": _item(state),
                "state": notes.states[row] if notes else "",
                "detection": notes.detections[row] if notes else None,
            }
        )
    images = [step.game.image(player) for player in camera_players]
    return {
        "names": scene.names,
        "score": scene.score,
        "puck": None if scene.puck_hidden else _pair(scene.puck),
        "karts": karts,
        "beliefs": [notes.belief if notes else None for notes in scene.notes],
        "cameras": b64encode(camera_strip(images, _JPEG_QUALITY)).decode() if images else None,
    }


def orders_of(sidekick: Sidekick) -> dict[str, Any]:
    task = sidekick.task
    return {
        "task": task and task.order,
        "seconds_left": task and round(task.steps_left * STEP_SECONDS, 1),
        "plan": list(sidekick.plan),
        "queue": list(sidekick.queue),
        "spot": _pair(sidekick.spot),
    }
