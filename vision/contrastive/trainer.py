"""A pre-training run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.utils.data import DataLoader
from torch.utils.tensorboard import SummaryWriter

from data.frames.datasets import Episode
from data.frames.groups import paired_looks
from data.frames.progress import Progress, no_progress
from data.frames.splits import split
from data.storage.files import write_json
from data.storage.weights import save_weights, weights_file
from data.support.errors import UserError
from vision.contrastive import probes
from vision.contrastive.model import Embedder, contrastive_loss
from vision.contrastive.views import Pairs
from vision.learning.checkpoints import arrays_of, load_checkpoint, save_checkpoint
from vision.learning.hardware import best_device, loader_options
from vision.learning.optimiser import Optimiser
from vision.training.pucknet import ENCODER


class Recipe(NamedTuple):
    method: str
    encoder: str
    epochs: int
    rate: float
    temperature: float
    seed: int


class Pretrainer:
    def __init__(
        self, recipe: Recipe, episodes: Sequence[Episode], run: Path, progress: Progress = no_progress
    ) -> None:
        self._recipe, self._run, self._progress, self._device = recipe, run, progress, best_device()
        if len({episode.key for episode in episodes}) < 3:  # whole episodes are held out
            raise UserError("Pre-training needs over 800 frames from `python -m tournament.collect groups`.")
        self._spent = split(episodes).spent
        self._train, self._test = (
            paired_looks([episode for episode in episodes if (episode.key in self._spent) == learned])
            for learned in (True, False)
        )
        torch.manual_seed(recipe.seed)
        self._model = Embedder(recipe.encoder).to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        inner = [weight for weight in self._model.encoder.parameters() if weight.ndim == 4][1:]
        self._optimiser = Optimiser(self._model, inner, decay=0.05)
        if saved := load_checkpoint(run):
            self._model.load_state_dict(saved["network"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self._untrained, self._history = saved["untrained"], saved["history"]
        else:
            self._untrained, self._history = self._probe(), [self._similarities()]

    def _frozen(self, call: Callable[[torch.Tensor], torch.Tensor]) -> probes.Encode:
        self._model.eval()
        return torch.no_grad()(lambda frames: call(torch.from_numpy(frames).to(self._device)).cpu().numpy())

    def _probe(self) -> dict[str, float]:
        return probes.probe(self._frozen(self._model), self._train, self._test)

    def _similarities(self) -> dict[str, float]:
        return probes.similarities(self._frozen(self._model.embed), self._test)

    def _train_epoch(self, epoch: int) -> float:
        recipe, losses = self._recipe, []
        pairs = Pairs(self._train, recipe.method, (recipe.seed, epoch))
        self._model.train()
        with self._progress(f"epoch {epoch + 1}", len(pairs)) as advance:
            for step, images in enumerate(DataLoader(pairs, None, **loader_options(self._device))):
                loss = contrastive_loss(self._model.embed(images.to(self._device)), recipe.temperature)
                rate = recipe.rate * (1 - (epoch + step / len(pairs)) / recipe.epochs)
                self._optimiser.step(loss, rate, largest_gradient=10.0)
                losses.append(loss.item())
                advance(1)
        return float(np.mean(losses))

    def epochs(self) -> Iterator[tuple[int, float]]:
        """Train, and yield each epoch's number and loss once it is saved."""
        recipe, run = self._recipe, self._run
        with SummaryWriter(run / "curves") as curves:
            for epoch in range(len(self._history) - 1, recipe.epochs):
                loss = self._train_epoch(epoch)
                self._history.append(self._similarities())
                for name, value in {"loss": loss, **self._history[-1]}.items():
                    curves.add_scalar(name, value, epoch + 1)
                state = {"network": self._model.state_dict(), "optimiser": self._optimiser.state_dict()}
                save_checkpoint(run, state | {"untrained": self._untrained, "history": self._history})
                yield epoch + 1, loss

    def finish(self) -> dict[str, tuple[float, float]]:
        """Save the encoder and probe it. Returns each probe's R² before and after training."""
        recipe, run = self._recipe, self._run
        about = {"preset": recipe.encoder, "spent": self._spent}
        save_weights(weights_file(run, ENCODER), ENCODER, about, arrays_of(self._model.encoder))
        probes.plot_similarities(self._history, recipe.method, run / "similarities.png")
        trained = self._probe()
        write_json(run / "probes.json", {"version": 1, "untrained": self._untrained, "trained": trained})
        return {target: (self._untrained[target], score) for target, score in trained.items()}
