"""A training run of any `Trainee`: the schedule, early stopping and checkpoints."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.utils.tensorboard import SummaryWriter

from data.frames.progress import Progress, no_progress
from data.frames.splits import Split
from data.support.errors import UserError
from vision.contract import Output, Target, Trainee
from vision.learning.checkpoints import load_checkpoint, save_checkpoint
from vision.learning.hardware import best_device
from vision.learning.optimiser import Optimiser
from vision.training.batches import Batches
from vision.training.crops import EVERY_SIZE, SMALL_CROPS, WHOLE_FRAMES
from vision.training.validation import Validation

_DIFFICULTY = (1.0, 8.0)  # the hardest frames are drawn eight times as often as easy ones
_PIXELS_A_WRONG_ANSWER = 15  # in a frame's difficulty
_MOST_VALIDATED = {"cpu": 4000, "cuda": 8000}  # frames
_WARM_UP_STEPS = 30
_LARGEST_GRADIENT = 10.0
_MUON_DECAY = 0.05


class Schedule(NamedTuple):
    epochs: int
    rate: float
    l2: float
    crop_share: float  # of the epochs
    patience: int  # epochs without gain before it stops; 0 is for ever
    seed: int
    batch: int = 16  # frames
    validate_every: int = 1  # epochs
    minutes: float | None = None  # of learning, after which it ends even with epochs left


class EpochReport(NamedTuple):
    epoch: int
    seconds: float
    loading_seconds: float
    loss: float
    validation: dict[str, float]  # empty for an epoch that was not validated


class Trainer:
    def __init__(
        self, trainee: Trainee, schedule: Schedule, split: Split, run: Path, progress: Progress = no_progress
    ) -> None:
        self._trainee, self._schedule, self._split, self._run, self._progress = trainee, schedule, split, run, progress
        self._device = best_device()
        torch.backends.cudnn.benchmark = True
        network = trainee.network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._batches = Batches(split.train, schedule.batch, self._device)
        self._steps_an_epoch = math.ceil(len(split.train) / schedule.batch)
        self._crop_epochs = round(schedule.crop_share * schedule.epochs) if trainee.is_local else 0
        self._norms = [module for module in network.modules() if isinstance(module, nn.BatchNorm2d)]
        has_statistics = self._crop_epochs > 0 or all(norm.num_batches_tracked for norm in self._norms)
        self._keeps_statistics = trainee.is_local and has_statistics
        self.epoch, self.best_epoch, self._best_score, self._seconds = 0, 0, math.inf, 0.0
        self._difficulty = torch.ones(len(split.train), device=self._device)
        saved = load_checkpoint(run)
        matrices = trainee.matrices[: Optimiser.matrices_in(saved["optimiser"])] if saved else trainee.matrices
        self._optimiser = Optimiser(network, matrices, schedule.l2, _MUON_DECAY)
        if saved:
            self._resume(saved)

    def _resume(self, saved: dict[str, Any]) -> None:
        self._trainee.network.load_state_dict(saved["network"], strict=False)  # 0.1.0's pointer heads had no compass
        self._optimiser.load_state_dict(saved["optimiser"])
        self.epoch, self.best_epoch, self._best_score = saved["progress"]
        self._difficulty, self._seconds = saved["difficulty"].to(self._device), saved.get("seconds", 0.0)

    def _save_checkpoint(self) -> None:
        state = {
            "network": self._trainee.network.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "progress": (self.epoch, self.best_epoch, self._best_score),
            "difficulty": self._difficulty,
            "seconds": self._seconds,
        }
        save_checkpoint(self._run, state)

    def _share_done(self, step: int = 0) -> float:
        """Of the epochs, or of the minutes if those run out sooner."""
        of_epochs = (self.epoch + step / self._steps_an_epoch) / self._schedule.epochs
        return max(of_epochs, self._seconds / (60 * (self._schedule.minutes or math.inf)))

    def _rate(self, step: int) -> float:
        warmth = min(1, (self.epoch * self._steps_an_epoch + step + 1) / _WARM_UP_STEPS)
        return self._schedule.rate * warmth * (1 - self._share_done(step))

    @property
    def has_stalled(self) -> bool:
        return 0 < self._schedule.patience <= self.epoch - self.best_epoch and self.best_epoch > 0

    def _draw_order(self, rng: np.random.Generator) -> np.ndarray:
        """A local network sees the frames that it gets wrong more often; most of its error is in those few."""
        odds = self._difficulty.cpu().double().numpy() if self._trainee.is_local else np.ones(len(self._difficulty))
        evenly_spaced = (np.arange(len(odds)) + rng.uniform(0.01, 0.99)) * odds.mean()
        order = rng.permutation(np.searchsorted(odds.cumsum(), evenly_spaced))
        has_lone_frame = len(order) % self._schedule.batch == 1 and len(order) > 1  # which BatchNorm cannot learn from
        return order[:-1] if has_lone_frame else order

    @torch.no_grad()
    def _note_difficulty(self, frames: torch.Tensor, output: Output, target: Target) -> None:
        pixels = (output.centre - target.centre).norm(dim=1) * target.present
        wrongness = (output.presence.sigmoid() - target.present).abs() * target.certain
        worst_sample = (pixels + _PIXELS_A_WRONG_ANSWER * wrongness).view(len(frames), -1).amax(1)
        self._difficulty[frames] = (self._difficulty[frames] + worst_sample.clamp(*_DIFFICULTY)) / 2

    def _train_epoch(self) -> dict[str, float]:
        trainee, seed = self._trainee, (self._schedule.seed, self.epoch)
        on_crops = self._crop_epochs > 0 and self._share_done() < self._crop_epochs / self._schedule.epochs
        cuts = SMALL_CROPS if on_crops else EVERY_SIZE if trainee.is_local else WHOLE_FRAMES
        trainee.network.train()
        if self._keeps_statistics and not on_crops:  # whole frames are mostly ice and sky, which would shift them
            for norm in self._norms:
                norm.eval()
        order = self._draw_order(np.random.default_rng(seed))
        drawn = torch.as_tensor(order, device=self._device).split(self._schedule.batch)
        losses: dict[str, list[torch.Tensor]] = defaultdict(list)  # kept as tensors, so that a GPU need not wait
        loading_seconds, started = 0.0, time.perf_counter()
        stepped = started
        with self._progress(f"epoch {self.epoch + 1}", len(drawn)) as advance:
            for step, (images, target) in enumerate(self._batches.epoch(order, cuts, seed)):
                loading_seconds += time.perf_counter() - stepped
                output = trainee.predict(images)
                terms = trainee.loss(output, target)
                loss = torch.stack(list(terms.values())).sum()
                self._optimiser.step(loss, self._rate(step), _LARGEST_GRADIENT)
                self._note_difficulty(drawn[step], output, target)
                for name, term in (terms | {"total": loss}).items():
                    losses[f"loss/{name}"].append(term.detach())
                advance(1)
                before, stepped = stepped, time.perf_counter()
                self._seconds += (stepped - before) * (step > 0)  # the first step waits for the frames to load
                if self._share_done(step) >= 1:
                    break
        means = {name: torch.stack(values).mean().item() for name, values in losses.items()}
        if not math.isfinite(means["loss/total"]):
            raise UserError(f"The loss became {means['loss/total']} in epoch {self.epoch + 1}. Try a lower --rate.")
        return means | {"seconds": time.perf_counter() - started, "loading_seconds": loading_seconds}

    def _validate(self, curves: SummaryWriter) -> dict[str, float]:
        """Keeps the weights if they are the best so far."""
        frames = self._split.validation.thinned(_MOST_VALIDATED[self._device.type])
        validation = Validation(self._trainee, frames, self._device)
        validation.draw(curves, self.epoch)
        if validation.score < self._best_score:
            self._best_score, self.best_epoch = validation.score, self.epoch
            self._trainee.save(self._run, validation.findings(self._split.spent))
        return validation.figures

    def epochs(self) -> Iterator[EpochReport]:
        """Train, and yield after each epoch, once it is saved."""
        with SummaryWriter(self._run / "curves") as curves:
            while self._share_done() < 1 and not self.has_stalled:
                figures = self._train_epoch()
                self.epoch += 1
                for name, value in figures.items():
                    curves.add_scalar(name, value, self.epoch)
                is_due = self.epoch % self._schedule.validate_every == 0 or self._share_done() >= 1 or self.has_stalled
                validation = self._validate(curves) if is_due else {}
                self._save_checkpoint()
                yield EpochReport(
                    self.epoch, figures["seconds"], figures["loading_seconds"], figures["loss/total"], validation
                )
