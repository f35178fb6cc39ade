"""A detector's training run: schedule, validation, early stopping and checkpoints."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader
from torch.utils.tensorboard import SummaryWriter

from data.frames.splits import Split
from data.storage.weights import save_weights, weights_file
from data.support import commands
from vision.detector import KIND, Detections
from vision.evaluation import pictures
from vision.evaluation.metrics import Evaluation
from vision.heads.pucknet import RefinedHead
from vision.learning.checkpoints import arrays_of, load_checkpoint, save_checkpoint
from vision.learning.hardware import autocast, best_device, share_cores
from vision.learning.optimiser import Optimiser
from vision.network import PRESETS, PuckNet
from vision.training.losses import LOSSES, badness
from vision.training.samples import CROP, FULL, Sample, Samples, stack
from vision.training.starts import start_from

_FRAMES_A_BATCH = 16
_DIFFICULTY = (1.0, 8.0)  # the hardest frames are drawn eight times as often as easy ones
_MOST_VALIDATED = 4000  # frames an epoch
_ONE_SIGMA = 68.27  # percent


class Recipe(NamedTuple):
    preset: str
    head: str
    crop_share: float
    epochs: int
    rate: float
    l2: float
    patience: int
    seed: int
    start_from: str | None


class Trainer:
    def __init__(self, recipe: Recipe, split: Split, run: Path) -> None:
        self._recipe, self._split, self._run, self._device = recipe, split, run, best_device()
        torch.manual_seed(recipe.seed)
        self._network = PuckNet(PRESETS[recipe.preset], recipe.head)
        self._refined = isinstance(self._network.head, RefinedHead)
        self._validation = split.validation.thinned(_MOST_VALIDATED)
        self._spent = dict(split.spent)
        if recipe.start_from:
            spent = start_from(self._network, recipe.start_from, recipe.preset, recipe.head)
            self._spent |= {key: max(count, self._spent.get(key, 0)) for key, count in spent.items()}
        self._network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        inner = [
            weight
            for block in (self._network.downs, self._network.ups)
            for weight in block.parameters()
            if weight.ndim == 4
        ]
        self._optimiser = Optimiser(self._network, inner if self._network.preset.refined else [], recipe.l2, decay=0.05)
        self._epoch, self._best_epoch, self._best_score = 0, 0, math.inf
        self._difficulty = torch.ones(len(split.train))
        if saved := load_checkpoint(run):
            self._network.load_state_dict(saved["network"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self._epoch, self._best_epoch, self._best_score = saved["progress"]
            self._difficulty = saved["difficulty"]

    def _rate(self, epochs_done: float) -> float:
        steps_done = epochs_done * len(self._split.train) / _FRAMES_A_BATCH
        return self._recipe.rate * min(1, (steps_done + 1) / 30) * (1 - epochs_done / self._recipe.epochs)

    def _draw_order(self, rng: np.random.Generator) -> np.ndarray:
        """A refined network sees the frames that it gets wrong more often; most of its error is in those few."""
        odds = self._difficulty.double().numpy() if self._refined else np.ones(len(self._difficulty))
        evenly_spaced = (np.arange(len(odds)) + rng.uniform(0.01, 0.99)) * odds.mean()
        return rng.permutation(np.searchsorted(odds.cumsum(), evenly_spaced))

    def _train_epoch(self, size: tuple[int, int]) -> dict[str, float]:
        network, device = self._network.train(), self._device
        if self._refined and size == FULL:  # keep the statistics that it has learned with
            for module in network.modules():
                if isinstance(module, nn.BatchNorm2d):
                    module.eval()
        seed = (self._recipe.seed, self._epoch)
        order = self._draw_order(np.random.default_rng(seed))
        samples = Samples(self._split.train, order, size, seed)
        loader = DataLoader(samples, _FRAMES_A_BATCH, num_workers=share_cores(device), collate_fn=stack)
        totals: dict[str, float] = defaultdict(float)
        started = waiting_since = time.perf_counter()
        with commands.progress(f"epoch {self._epoch + 1}", len(loader)) as advance:
            for step, batch in enumerate(loader):
                totals["loading_seconds"] += time.perf_counter() - waiting_since
                target = Sample(*(torch.as_tensor(field, device=device) for field in batch))
                with autocast(device):
                    features = network.features(target.image)
                output = network.read(features)
                terms = LOSSES[type(network.head)](output, target)
                drawn = order[step * _FRAMES_A_BATCH : (step + 1) * _FRAMES_A_BATCH]
                worst = badness(output, target).view(-1, samples.per_frame).amax(1).clamp(*_DIFFICULTY).cpu()
                self._difficulty[drawn] = (self._difficulty[drawn] + worst) / 2
                loss = torch.stack(list(terms.values())).sum()
                self._optimiser.step(loss, self._rate(self._epoch + step / len(loader)), largest_gradient=10.0)
                for name, term in (terms | {"total": loss}).items():
                    totals[f"loss/{name}"] += term.item() / len(loader)
                advance(1)
                waiting_since = time.perf_counter()
        return totals | {"seconds": time.perf_counter() - started}

    @torch.no_grad()
    def _detect(self, frames: np.ndarray) -> Detections:
        return Detections.from_output(self._network.eval()(torch.from_numpy(frames).to(self._device)))

    def _export(self, evaluation: Evaluation) -> None:
        errors = evaluation.standard_errors()
        calibration = np.percentile(errors, _ONE_SIGMA, axis=1).tolist() if errors.size else [1.0, 1.0]
        about = {
            "preset": self._recipe.preset,
            "head": self._recipe.head,
            "calibration": calibration,
            "caution": evaluation.caution() if self._refined else 0.0,
            "spent": self._spent,
        }
        save_weights(weights_file(self._run, KIND), KIND, about, arrays_of(self._network))

    def _validate(self, curves: SummaryWriter) -> str:
        """Keeps the weights if they are the best so far."""
        evaluation = Evaluation(self._detect, self._validation)
        report = evaluation.report()
        wrong = np.where(evaluation.detections.found, evaluation.absent, evaluation.visible).mean()
        score = (report["mae_px"] or 0) + 100 * float(wrong)  # a pixel of error weighs as much as 1% of wrong answers
        if score < self._best_score:
            self._best_score, self._best_epoch = score, self._epoch
            self._export(evaluation)
        figures = {name: report[name] for name in ("mae_px", "roc_auc", "pr_auc") if report[name] is not None} | {
            "wrong": wrong
        }
        for name, value in figures.items():
            curves.add_scalar(f"validation/{name}", value, self._epoch)
        sheet = pictures.worst_frames(evaluation, self._validation, 8)
        curves.add_image("validation/worst", np.array(sheet), self._epoch, dataformats="HWC")
        return "".join(f"  {name} {value:.4f}" for name, value in figures.items())

    def train(self) -> None:
        recipe = self._recipe
        crop_epochs = round(recipe.crop_share * recipe.epochs) if self._refined else 0
        with SummaryWriter(self._run / "curves") as curves:
            while self._epoch < recipe.epochs:
                if recipe.patience and self._epoch - self._best_epoch >= recipe.patience:
                    print(f"Stopped early: no gain in {recipe.patience} epochs.")
                    break
                figures = self._train_epoch(CROP if self._epoch < crop_epochs else FULL)
                self._epoch += 1
                for name, value in figures.items():
                    curves.add_scalar(name, value, self._epoch)
                validation = self._validate(curves)
                state = {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}
                progress = (self._epoch, self._best_epoch, self._best_score)
                save_checkpoint(self._run, state | {"progress": progress, "difficulty": self._difficulty})
                timing = f"{figures['seconds']:.0f} s ({figures['loading_seconds']:.0f} s loading)"
                print(
                    f"epoch {self._epoch}/{recipe.epochs}  {timing}  loss {figures['loss/total']:.3f}{validation}",
                    flush=True,
                )
        print(f"The best weights, from epoch {self._best_epoch}, are in {weights_file(self._run, KIND)}.")
