"""All that release 0.1.0 stored still opens. The league's and the grader's tests open their own results."""

import json
import shutil

import numpy as np
import pytest
from conftest import ROOT

from data.recordings import read_recording
from data.shards import load_frames
from data.storage.weights import load_weights
from tournament.match.result import MatchResult
from tournament.runner import AIRunner, Match, TeamRunner
from vision.detector import Detector

STORED = ROOT / "tests" / "stored"


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


def test_a_recording_and_its_result():
    frames, stored = list(read_recording(STORED / "recording.pkl")), json.loads((STORED / "match.json").read_text())
    result = MatchResult.from_json(stored)
    assert len(frames) == result.steps == 3
    assert frames[0]["team1_state"][0]["camera"]["view"].shape == (4, 4)
    assert {"version": 1, **result.to_json()} == stored


def test_shards_and_a_detector():
    images, labels = zip(*load_frames(STORED / "frames"))
    assert [label["puck_pixels"] for label in labels] == [128] * 6
    assert np.isfinite(Detector(STORED / "train")(np.stack(images[:1])).centre).all()


def test_a_policy_drives():
    assert Match().run(TeamRunner(f"state_agent:{STORED / 'selfplay'}"), AIRunner(), 2, 3) == [0, 0]


def test_an_encoder_starts_a_detector(cli, copied):
    cli("vision.train", "frames", "-o", "new", "--preset", "paper", "--epochs", 1, "--start_from", "pretrain")
    _, encoder = load_weights(copied / "pretrain", "encoder")
    _, detector = load_weights(copied / "new", "detector")
    first = next(name for name in encoder if encoder[name].ndim == 4)
    np.testing.assert_allclose(detector[first], encoder[first], atol=0.02)


def test_a_detectors_training_goes_on(cli, copied):
    output = cli("vision.train", "frames", "-o", "train", "--preset", "paper", "--epochs", 2).stdout
    assert "epoch 2/2" in output and "epoch 1/2" not in output


def test_self_play_goes_on(cli, copied):
    before = (copied / "selfplay" / "checkpoint.pt").read_bytes()
    cli("tournament.selfplay", "-o", "selfplay", "--width", 8, "--matches", 64, "--batch", 64, "--samples", 0.01)
    assert (copied / "selfplay" / "checkpoint.pt").read_bytes() != before
