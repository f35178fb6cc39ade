import re

import numpy as np
import pytest
import torch
from conftest import ROOT

from data.frames.datasets import index_episodes
from data.frames.splits import split
from vision import network
from vision.detector import Detector
from vision.learning.checkpoints import load_checkpoint, save_checkpoint
from vision.train import _parse
from vision.training import augment, batches
from vision.training.crops import WHOLE_FRAMES
from vision.training.pucknet import pucknet_trainee
from vision.training.trainer import Schedule, Trainer

SCHEDULE = Schedule(epochs=2, rate=1e-3, l2=0, crop_share=0, patience=0, seed=0, batch=4)


@pytest.fixture
def few(frames, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "loader_options", lambda device: {})
    parts = split(index_episodes([frames], tmp_path))
    return parts._replace(train=parts.train.thinned(8), validation=parts.validation.thinned(4))


def train(trainee, few, run, **changes):
    return list(Trainer(trainee, SCHEDULE._replace(**changes), few, run).epochs())


@pytest.mark.parametrize(("start", "updates"), [(None, 4), ("shipped", 0)])
def test_batch_statistics_are_frozen_only_once_there_are_some(few, tmp_path, start, updates):
    trainee = pucknet_trainee("swift", "pucknet", start)
    before = int(trainee.network.stem[1].num_batches_tracked)
    train(trainee, few, tmp_path)
    assert trainee.network.stem[1].num_batches_tracked - before == updates


def test_muon_has_every_inner_convolution_and_a_run_from_before_that_resumes(few, tmp_path):
    trainee = pucknet_trainee("swift", "pucknet")
    inner = [w for name, w in trainee.network.named_parameters() if w.ndim == 4 and name[:4] not in ("stem", "head")]
    assert set(map(id, trainee.matrices)) == set(map(id, inner))
    train(trainee._replace(matrices=trainee.matrices[:-2]), few, tmp_path, epochs=1)  # without the context, as in 0.1.0
    save_checkpoint(tmp_path, {key: value for key, value in load_checkpoint(tmp_path).items() if key != "seconds"})
    assert [report.epoch for report in train(pucknet_trainee("swift", "pucknet"), few, tmp_path)] == [2]


def test_a_new_head_is_one_class_and_one_line(few, tmp_path, monkeypatch):
    example = {}
    exec(re.search(r"```py\n(.*?)```", (ROOT / "docs/vision.md").read_text(), re.DOTALL)[1], example)
    monkeypatch.setitem(network.HEADS, "peak", (example["PeakHead"],) * 2)
    train(pucknet_trainee("swift", "peak", "shipped"), few, tmp_path)
    detector = Detector(tmp_path)
    assert detector.metadata.head == "peak"
    assert detector(np.zeros((2, 300, 400, 3), np.uint8)).centre.shape == (2, 2)


def test_a_run_that_is_out_of_minutes_ends_with_its_weights_saved(few, tmp_path):
    reports = train(pucknet_trainee("swift", "pucknet"), few, tmp_path, epochs=50, validate_every=50, minutes=1e-9)
    assert [bool(report.validation) for report in reports] == [True]
    assert (tmp_path / "detector.npz").exists()


def test_frames_kept_in_memory_give_the_batches_that_the_disk_does(few, monkeypatch):
    def epoch():
        return list(batches.Batches(few.train, 3, torch.device("cpu")).epoch(np.arange(8), WHOLE_FRAMES, (0, 0)))

    from_disk = epoch()
    monkeypatch.setattr(batches, "_fits_on_gpu", lambda frames, device: True)
    torch.testing.assert_close(epoch(), from_disk)


def test_a_gpu_recolours_as_a_cpu_does():
    class OnGpu(torch.Tensor):
        is_cpu = False

    images = torch.randint(256, (6, 8, 8, 3), dtype=torch.uint8)
    here, there = (augment._recolour(batch, np.random.default_rng(0)) for batch in (images, images.as_subclass(OnGpu)))
    assert (here.int() - there.int()).abs().max() <= 1 < (here.int() - images.int()).abs().max()


def test_a_run_that_began_with_the_defaults_of_0_1_0_keeps_them(tmp_path, monkeypatch):
    def chosen(run):
        monkeypatch.setattr("sys.argv", ["train", "frames", "-o", str(run)])
        options = _parse()
        return options.epochs, options.crop_share, options.rate, options.validate_every

    (tmp_path / "settings.json").write_text('{"epochs": 20, "crop_share": 0.65, "rate": 0.004, "patience": 15}')
    assert chosen(tmp_path) == (20, 0.65, 0.004, 1) != chosen(tmp_path / "new")
