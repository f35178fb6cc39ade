"""How each team plays, as opposed to how well."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tournament.league.records import ACTIONS, Appearance
from tournament.league.statistics import cosine_similarity


class Style(NamedTuple):
    """Over the matches that were played to the end. None stands for what is unknown."""

    act_ms: float | None  # a step
    touches: float | None  # a match, as are shots and own goals
    shots: float | None
    shot_accuracy: float | None  # a share, as are all that follow
    own_goals: float | None
    territory: float | None
    stuck: float | None
    throttle: float | None
    brake: float | None
    left: float | None
    right: float | None
    drift: float | None
    nitro: float | None
    fire: float | None
    rescue: float | None


class Similarity(NamedTuple):
    teams: list[str]
    cosine: list[list[float]]


def _ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None


def style_of(played: Sequence[Appearance]) -> Style:
    def total(count: str) -> int:
        return sum(getattr(appearance.tally, count) for appearance in played)

    steered = [appearance for appearance in played if appearance.tally.actions is not None]
    actions = [appearance.tally.actions or {} for appearance in steered]
    kart_steps = sum(appearance.tally.kart_steps for appearance in steered)
    act_seconds = sum(match.result.teams[side].act_seconds for match, side in steered)
    return Style(
        act_ms=_ratio(1000 * act_seconds, sum(match.result.steps for match, _ in steered)),
        touches=_ratio(total("touches"), len(played)),
        shots=_ratio(total("shots"), len(played)),
        shot_accuracy=_ratio(total("on_target"), total("shots")),
        own_goals=_ratio(total("own_goals"), len(played)),
        territory=_ratio(total("attacking_steps"), total("play_steps")),
        stuck=_ratio(total("stuck_steps"), total("kart_steps")),
        **{action: _ratio(sum(counts[action] for counts in actions), kart_steps) for action in ACTIONS},
    )


def similarity_of(styles: Mapping[str, Style]) -> Similarity:
    """Of the teams that finished a match. Thinking time is no part of a style."""
    known = {name: style._replace(act_ms=None) for name, style in styles.items() if style.touches is not None}
    return Similarity(list(known), cosine_similarity(np.array(list(known.values()), float)).tolist() if known else [])
