"""The table of inputs that a driver's network can be given. To add one, add a row at the end.

An input is two numbers, written as one complex number. While a kart is in the left half of the rink, the network is
shown the mirror image, so that it has to learn only one half. Mirroring changes the sign of the second number.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from agents.driver.memory import BOOST_DRIFT_STEPS
from agents.driver.view import View
from agents.world import AIRBORNE_Y, BOWLING_BALL, CAKE, FLIPPED_TILT, GOAL, NO_ITEM, SWATTER, Condition
from data.support.arrays import Array

# Each scale brings typical values to about 1.
PER_RINK, PER_REACH = 0.025, 0.04  # 1/m: for places on the rink, and for the way to the puck
PER_SPEED, PER_OTHERS_SPEED, PER_CLOSING_SPEED = 0.07, 0.05, 0.04  # s/m
_INTERCEPT_SPEED, _LONGEST_INTERCEPT = 20.0, 1.5  # m/s, and s
_LONGEST_STILL_STEPS = 30
_KART, _BALL = 0, 1
_FINE_AIM, _TRUE_AIM = 0.7, 0.25  # m to the side: what is worth telling apart, and what still scores
_FINE_TURN = 0.06  # radians


class Detail(IntEnum):
    """`selfplay --observation` gives the network the inputs up to one of these levels."""

    POOR = 0  # positions and headings
    ABSOLUTE = 1  # velocities
    RELATIVE = 2  # offsets from the kart, the puck and the goal, and all the rest


class Input(NamedTuple):
    meaning: str
    value: Callable[[View], Array]
    scale: float = 1.0
    detail: Detail = Detail.RELATIVE
    is_sided: bool = True  # False if the second number has no left and right
    needs_opponents: bool = False  # an image agent cannot have it


def _on_rink(vector: Array) -> Array:
    """As z - ix, so that the second number is the one that mirroring changes."""
    return vector * -1j


def _squash(offset: Array, metres: float) -> Array:
    """Fine detail within about that distance, and only the direction far beyond it."""
    return offset * (1.5 / (abs(offset) + metres))


def _intercept(view: View) -> Array:
    seconds = (view.puck_distance / _INTERCEPT_SPEED).clip(0, _LONGEST_INTERCEPT)
    return _squash(view.puck_offset + view.puck_velocity * view.to_kart * seconds, 5)


def _drift(view: View) -> Array:
    steps = view.memory.drift_steps
    return abs(steps).clip(0, BOOST_DRIFT_STEPS) / 8 + 1j * view.xp.sign(steps)


def _doubt(view: View) -> Array:
    puck, log1p = view.scene.puck, view.xp.log1p
    return (log1p(puck.spread) / 2 + 1j * (log1p(puck.unseen) / 3))[:, None]


def _aim(view: View, striker: int) -> Array:
    return view.aims.shot[striker].real + 1j * view.xp.tanh(view.aims.spot[striker].imag / _FINE_AIM)


def _ball_shot(view: View) -> Array:
    spot, shot = view.aims.spot[_BALL], view.aims.shot[_BALL]
    quality = shot.real.clip(0, 1) * (spot.real > 0) / (1 + (spot.imag / _TRUE_AIM) ** 2)
    return (quality + 0.5j * view.xp.tanh(view.xp.angle(spot) / _FINE_TURN)) * (view.condition.item == BOWLING_BALL)


def _trouble(condition: Condition) -> Array:
    return (condition.height > AIRBORNE_Y) + 1j * (condition.tilt > FLIPPED_TILT)


def _missiles(condition: Condition) -> Array:
    return (condition.item == CAKE) + 1j * (condition.item == BOWLING_BALL)


_OTHERS = ("mate", "opponent", "second opponent")


def _of_others(
    name: str,
    meaning: str,
    value: Callable[[View], Array],
    scale: float = 1.0,
    detail: Detail = Detail.RELATIVE,
    is_sided: bool = True,
) -> dict[str, Input]:
    """The same input three times: for the team-mate and for the two opponents nearest the puck."""

    def of(other: int, view: View) -> Array:
        if name not in view.shared:
            view.shared[name] = value(view)
        return view.shared[name][other]

    return {
        f"{who}'s {name}": Input(meaning, partial(of, other), scale, detail, is_sided, needs_opponents=who != "mate")
        for other, who in enumerate(_OTHERS)
    }


# fmt: off
INPUTS: dict[str, Input] = {
    "position": Input("Where the kart is", lambda v: _on_rink(v.position), PER_RINK, Detail.POOR),
    "heading": Input("Which way it faces", lambda v: _on_rink(v.heading), 1, Detail.POOR),
    "puck position": Input("Where the puck is", lambda v: _on_rink(v.puck), PER_RINK, Detail.POOR),
    "velocity": Input("Forwards, and sliding sideways", lambda v: v.velocity * v.to_kart, PER_SPEED, Detail.ABSOLUTE),
    "puck velocity": Input("Over the rink", lambda v: _on_rink(v.puck_velocity), PER_SPEED, Detail.ABSOLUTE),
    "puck offset": Input("From the kart to the puck", lambda v: v.puck_offset, PER_REACH),
    "near puck offset": Input("The same, in detail nearby", lambda v: _squash(v.puck_offset, 3)),
    "closing velocity": Input(
        "The puck's, as the kart sees it", lambda v: (v.puck_velocity - v.velocity) * v.to_kart, PER_SPEED),
    "intercept": Input("To where the puck will be when the kart gets there", _intercept),
    "shot direction": Input("From the puck to the goal, as the kart sees it", lambda v: v.to_shot.conj() * v.to_kart),
    "shot": Input("From the puck to the goal", lambda v: _squash(_on_rink(GOAL - v.puck), 15)),
    "approach": Input("How the kart is lined up for it", lambda v: _squash((v.puck - v.position) * v.to_shot, 3)),
    "shot velocity": Input("The puck's, towards the goal and across", lambda v: v.puck_velocity * v.to_shot, PER_SPEED),
    "wall": Input("The boards near the kart", lambda v: v.walls[:, :-1] * v.to_kart, 2),
    "puck's wall": Input("The boards near the puck", lambda v: _on_rink(v.walls[:, -1:]), 2),
    **_of_others("position", "Where it is", lambda v: _on_rink(v.others.position), PER_RINK, Detail.POOR),
    **_of_others("heading", "Which way it faces", lambda v: _on_rink(v.others.heading), 1, Detail.POOR),
    **_of_others("velocity", "Over it", lambda v: _on_rink(v.others.velocity), PER_OTHERS_SPEED, Detail.ABSOLUTE),
    **_of_others("offset", "From the kart", lambda v: _squash((v.others.position - v.position) * v.to_kart, 6)),
    **_of_others(
        "closing velocity", "As the kart sees it", lambda v: (v.others.velocity - v.velocity) * v.to_kart,
        PER_CLOSING_SPEED),
    **_of_others("block", "Along our shot", lambda v: _squash((v.others.position - v.puck) * v.to_shot, 8)),
    "boost and turn": Input(
        "The boost that is left, and the last step's turn", lambda v: v.memory.boost_steps / 20 + 8j * v.memory.turn,
        1, Detail.ABSOLUTE),
    "drift": Input("How long it has drifted, and to which side", _drift, 1, Detail.ABSOLUTE),
    "unwind": Input("The swing left after a drift", lambda v: 1j * v.memory.unwind_steps, 0.25, Detail.ABSOLUTE),
    "role": Input("Whether this kart is the Chaser", lambda v: v.memory.is_chaser + 0j),
    "puck distance": Input("On a logarithmic scale", lambda v: v.xp.log1p(v.puck_distance) - 2.5 + 0j),
    "doubt": Input("How vague the puck's position is, and how long it has gone unseen", _doubt, is_sided=False),
    "lost": Input("Whether the puck is lost", lambda v: v.scene.puck.lost[:, None] + 0j, is_sided=False),
    "side": Input("Red or blue, and whether this is the mirror image", lambda v: v.scene.sign[:, None] + 1j, 0.5),
    "stuck and steer": Input(
        "How long it has stood still, and how it last steered",
        lambda v: v.memory.still_steps.clip(0, _LONGEST_STILL_STEPS) / 15 + 1j * v.memory.steer),
    "trouble": Input("Whether it is in the air, or on its side", lambda v: _trouble(v.condition), 2, is_sided=False),
    "missiles": Input("If it holds a cake, or a bowling ball", lambda v: _missiles(v.condition), 2, is_sided=False),
    "other items": Input(
        "Whether it holds a swatter, or anything at all",
        lambda v: (v.condition.item == SWATTER) + 1j * (v.condition.item != NO_ITEM), is_sided=False),
    **_of_others("trouble", "In the air, or flipped", lambda v: _trouble(v.others_condition), is_sided=False),
    **_of_others("missiles", "A cake, or a bowling ball", lambda v: _missiles(v.others_condition), is_sided=False),
    "aim": Input("How squarely, and how far to the side, it would hit the puck", lambda v: _aim(v, _KART)),
    "ball aim": Input("The same for a bowling ball", lambda v: _aim(v, _BALL) * (v.condition.item == BOWLING_BALL)),
    "ball shot": Input("How good a shot its bowling ball has, and the turn to it", _ball_shot, 3),
}
# fmt: on
BASIC_INPUTS = tuple(INPUTS)[:40]  # what a policy file uses if it names none
