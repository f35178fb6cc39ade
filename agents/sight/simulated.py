"""Cameras and detector imitated from true positions, for training and tuning without rendering."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.sight.belief import TeamBelief
from agents.sight.sight import Seen, Sight
from agents.sight.sightings import CAMERA_BEHIND, HALF_VIEW, Sightings, in_view
from agents.world import Karts, State, along, on_ice, read_karts, side_sign, to_local, unit
from data import rink
from data.camera import FOCAL_PIXELS
from data.storage.files import check_version, read_json

MODEL_FILE, MODEL_VERSION = Path(__file__).with_suffix(".json"), 1
_FADE_METRES = 6.0  # over which the chance of finding a far puck falls
_CAMERA_LAG = 0.2  # share of its old direction that the game's camera keeps at each step
_CAMERA_BASE, _CAMERA_STRETCH = 1.25, 0.115  # m behind a fast kart, and m more for each m/s
_KART_HALF_WIDTH, _NEAREST_BLOCKER = 0.5, 4.0  # m; anything nearer is the camera's own kart
_HIDDEN_SHARE = 0.8  # of pucks behind a kart that are missed
_FALSE_ALARM_RANGE = (5, 60)  # m
_BIAS_KEPT, _BIAS_NEW = 0.6, 0.8  # their squares add up to 1
_WILD_SHARE, _WILD_FACTOR = 0.03, 3  # real errors have heavy tails
_LEAST_SIDE_SPREAD = 0.02  # m


class DetectorModel(NamedTuple):
    """Fitted to a real detector by `python -m tournament.selfplay.fit_camera`."""

    miss_rate: float  # of near pucks in plain view
    half_range: float  # m at which it finds half of them
    range_error: float  # standard deviation as a share of the range, nearby
    range_error_growth: float  # per metre
    side_error: float  # pixels
    false_alarm_rate: float

    def chance_of_finding(self, distance: np.ndarray) -> np.ndarray:
        return (1 - self.miss_rate) / (1 + np.exp(np.minimum((distance - self.half_range) / _FADE_METRES, 30)))


class SimulatedCameras:
    def __init__(self, shape: tuple[int, int], rng: np.random.Generator) -> None:
        stored = read_json(MODEL_FILE)
        check_version(MODEL_FILE, stored.pop("version"), MODEL_VERSION)
        self._rng, self._model = rng, DetectorModel(**stored)
        self._looking = np.zeros(shape, complex)
        self._bias = np.zeros(shape)  # the detector's range error persists from frame to frame

    def reset(self, matches: np.ndarray | slice) -> None:
        self._looking[matches] = 0

    def look(self, own: Karts, opponents: Karts, puck: np.ndarray) -> Sightings:
        model, rng, shape = self._model, self._rng, own.position.shape
        looking = np.where(self._looking == 0, own.heading, self._looking)
        self._looking = unit(_CAMERA_LAG * looking + (1 - _CAMERA_LAG) * own.heading)
        speed = along(own.velocity, own.heading)
        camera = own.position - looking * np.maximum(CAMERA_BEHIND, _CAMERA_BASE + _CAMERA_STRETCH * speed)
        line = puck[:, None] - camera
        distance = abs(line) + 1e-9
        chance = model.chance_of_finding(distance)
        for kart in (*own.position[:, ::-1].T, *opponents.position.T):  # a kart near the line of sight can hide it
            blocker = to_local(kart[:, None] - camera, line / distance)
            covers = abs(blocker.imag) + 0.5 * rink.PUCK_RADIUS * blocker.real / distance < _KART_HALF_WIDTH
            chance *= 1 - _HIDDEN_SHARE * (covers & (blocker.real > _NEAREST_BLOCKER) & (blocker.real < distance))
        seen = in_view(line * looking.conj() + 0.5, 1.0, 150) & (rng.random(shape) < chance)
        false_alarm = ~seen & (rng.random(shape) < model.false_alarm_rate)
        count = int(false_alarm.sum())
        line[false_alarm] = (
            looking[false_alarm]
            * rng.uniform(*_FALSE_ALARM_RANGE, count)
            * (1 + 1j * HALF_VIEW * rng.uniform(-1, 1, count))
        )
        distance = abs(line) + 1e-9
        range_spread = distance * (model.range_error + model.range_error_growth * distance)
        side_spread = _LEAST_SIDE_SPREAD + distance * model.side_error / FOCAL_PIXELS
        self._bias = _BIAS_KEPT * self._bias + _BIAS_NEW * rng.standard_normal(shape)
        wild = np.where(rng.random(shape) < _WILD_SHARE, _WILD_FACTOR, 1)
        error = wild * (range_spread * self._bias + 1j * side_spread * rng.standard_normal(shape))
        return Sightings(
            camera, looking, seen | false_alarm, camera + line + error * line / distance, range_spread, side_spread
        )


class SimulatedSight(Sight):
    """What cameras would have shown. It needs the true positions, so its team is a state agent."""

    def new_match(self, team: int, num_players: int) -> None:
        self._sign, self._belief = side_sign(team), TeamBelief(side_sign(team))
        self._cameras = SimulatedCameras((1, num_players), np.random.default_rng(team))

    def look(
        self,
        own: Karts,
        restarted: bool,
        player_state: Sequence[State],
        opponent_state: Sequence[State],
        soccer_state: State,
    ) -> Seen:
        if restarted:
            self._cameras.reset(slice(None))
        puck = np.array([on_ice(soccer_state["ball"]["location"]) * self._sign])
        sightings = self._cameras.look(own, read_karts(opponent_state, self._sign), puck)
        self._belief.predict(own, restarted)
        return Seen(self._belief.correct(sightings))
