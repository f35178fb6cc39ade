"""Cameras and detector imitated from true positions, for training and tuning without rendering."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.sight.belief import TeamBelief
from agents.sight.sight import Seen, Sight
from agents.sight.sightings import CAMERA_BEHIND, HALF_VIEW, Sightings, in_view
from agents.world import Karts, State, on_ice, read_karts, side_sign, unit
from data import rink
from data.camera import FOCAL_PIXELS
from data.storage.files import check_version, read_json

MODEL_FILE, MODEL_VERSION = Path(__file__).with_suffix(".json"), 1


class DetectorModel(NamedTuple):
    """Fitted to a real detector by `python -m tournament.selfplay.fit_camera`."""

    miss_rate: float  # of near pucks in plain view
    half_range: float  # m at which it finds half of them
    range_error: float  # standard deviation as a share of the range, nearby
    range_error_growth: float  # per metre
    side_error: float  # pixels
    false_alarm_rate: float

    def chance_of_finding(self, distance: np.ndarray) -> np.ndarray:
        return (1 - self.miss_rate) / (1 + np.exp(np.minimum((distance - self.half_range) / 6, 30)))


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
        self._looking = unit(0.2 * looking + 0.8 * own.heading)  # the game's camera trails by a step
        speed = (own.velocity * own.heading.conj()).real
        camera = own.position - looking * np.maximum(CAMERA_BEHIND, 1.25 + 0.115 * speed)
        line = puck[:, None] - camera
        distance = abs(line) + 1e-9
        chance = model.chance_of_finding(distance)
        for kart in (*own.position[:, ::-1].T, *opponents.position.T):  # a kart near the line of sight can hide it
            blocker = (kart[:, None] - camera) * (line / distance).conj()
            covers = abs(blocker.imag) + 0.5 * rink.PUCK_RADIUS * blocker.real / distance < 0.5
            chance *= 1 - 0.8 * (covers & (blocker.real > 4) & (blocker.real < distance))
        seen = in_view(line * looking.conj() + 0.5, 1.0, 150) & (rng.random(shape) < chance)
        false_alarm = ~seen & (rng.random(shape) < model.false_alarm_rate)
        count = int(false_alarm.sum())
        line[false_alarm] = (
            looking[false_alarm] * rng.uniform(5, 60, count) * (1 + 1j * HALF_VIEW * rng.uniform(-1, 1, count))
        )
        distance = abs(line) + 1e-9
        range_spread = distance * (model.range_error + model.range_error_growth * distance)
        side_spread = 0.02 + distance * model.side_error / FOCAL_PIXELS
        self._bias = 0.6 * self._bias + 0.8 * rng.standard_normal(shape)
        wild = 1 + 2 * (rng.random(shape) < 0.03)  # real errors have heavy tails
        error = wild * (range_spread * self._bias + 1j * side_spread * rng.standard_normal(shape))
        return Sightings(
            camera, looking, seen | false_alarm, camera + line + error * line / distance, range_spread, side_spread
        )


class SimulatedSight(Sight):
    """What cameras would have shown. It needs the true positions, so its team is a state agent."""

    def new_match(self, team: int, num_players: int) -> None:
        self._sign, self._belief = side_sign(team), TeamBelief(side_sign(team))
        self._cameras = SimulatedCameras((1, num_players), np.random.default_rng(team))

    def look(  # type: ignore[override]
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
        return Seen(self._belief.update(own, restarted, sightings))
