"""Fits a simulated camera to an agent's detector, on frames that are drawn for the purpose."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from agents.sight.simulated import DetectorModel
from data import shards
from data.support.errors import UserError
from tournament.collect.episodes import plan, render
from tournament.league.organiser import Venue
from tournament.processes import jobs
from tournament.tune.variants import Variant

if TYPE_CHECKING:
    from data.frames.datasets import Frames
    from vision.detector import Detections

_SCENES = ("spotter_trainer", "zamboni")  # near pucks among karts, and far ones
_SEED = 14_000  # of the frames; nobody is likely to have trained on it
_FEWEST_FOUND = 10  # pucks, from which to judge the detector's errors
_ON_THE_PUCK = 20.0  # pixels
_SURE = 20.0  # a logit


def _draw_frames(count: int, graphics: str, folder: Path, venue: Venue) -> Frames:
    from data.frames.datasets import index_episodes
    from data.frames.splits import unspent

    episodes = [each for scene in _SCENES for each in plan(scene, graphics, _SEED, -(-count // len(_SCENES)))]
    with venue.progress("frames", sum(episode.frames for episode in episodes), 0) as advance:
        for episode, frames in jobs.run_jobs(render, episodes, venue.workers):
            if isinstance(frames, jobs.Crash):
                raise UserError(f"The frames for the camera could not be drawn: {frames.reason}")
            shards.write_shard(folder / episode.file_name, episode._asdict(), frames)
            advance(episode.frames)
    return unspent(index_episodes([folder], folder), {})


def _from_pucknet(team: Variant, frames: np.ndarray) -> Detections:
    from vision.detector import Detections

    fields = team.call("detect", frames.shape, frames.tobytes())
    return Detections(*(np.reshape(numbers, shape) for shape, numbers in fields))


def _from_find_puck(team: Variant, frames: np.ndarray) -> Detections:
    import torch

    from vision.contract import Output
    from vision.detector import Detections

    pixels = team.call("find_puck", frames.shape, frames.tobytes())
    presence = torch.tensor([_SURE if pixel else -_SURE for pixel in pixels])
    return Detections.from_output(Output.of(presence, torch.tensor([pixel or (0.0, 0.0) for pixel in pixels])))


def fit_camera(team: Variant, count: int, graphics: str, venue: Venue) -> DetectorModel:
    calibration = team.call("calibration")
    if not (calibration or team.call("can_find_puck")):
        raise UserError(
            f"A simulated camera stands in for `Team.find_puck(player_image)`, which {team.name} does not have. Move "
            "all its use of the frames into that method, and return for each frame the puck's (x, y) in pixels, or "
            "None. Or tune on real frames, which is far slower, with `--camera real`."
        )
    from tournament.selfplay.fit_camera import fit  # these load torch
    from vision.evaluation.metrics import Evaluation

    with TemporaryDirectory(prefix=".", suffix=".partial", dir=venue.folder) as scratch:
        frames = _draw_frames(count, graphics, Path(scratch), venue)
        if calibration:
            evaluation = Evaluation(partial(_from_pucknet, team), frames, calibration)
        else:
            team.call("new_match", 0, 2, False, 0)
            evaluation = Evaluation(partial(_from_find_puck, team), frames)
    found = int((evaluation.visible & evaluation.detections.found & (evaluation.pixel_error < _ON_THE_PUCK)).sum())
    if found < _FEWEST_FOUND:
        raise UserError(
            f"{team.name} found the puck in only {found} of the {evaluation.visible.sum()} frames that show it, which "
            "is too few to fit a camera to. Is its network trained, and does find_puck answer in pixels?"
        )
    return fit(evaluation)
