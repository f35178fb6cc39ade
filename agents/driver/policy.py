"""The driver's network at play time: a plain stack of layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agents.driver.features import SIZE
from agents.driver.moves import MOVES
from data.storage.weights import load_weights, save_weights
from data.support.errors import MALFORMED, UserError

KIND = "policy"
Preferences = Callable[[np.ndarray], Any]  # from (karts, SIZE) inputs to a preference for each move
_ACTIVATIONS: dict[str, Any] = {"relu": lambda values: np.maximum(values, 0), "tanh": np.tanh}


class Policy:
    def __init__(self, path: Path) -> None:
        about, arrays = load_weights(path, KIND)
        try:
            self._activation = _ACTIVATIONS[about.get("activation", "relu")]
            self.layers = [
                (np.ascontiguousarray(arrays[f"weight{index}"].T, np.float32), arrays[f"bias{index}"].astype("f4"))
                for index in range(len(arrays) // 2)
            ]
            outputs = self(np.ones((1, SIZE), np.float32))
            if outputs.shape != (1, len(MOVES)) or not np.isfinite(outputs).all():
                raise ValueError(f"its outputs are {outputs}")
        except MALFORMED as error:
            raise UserError(f"{path} is no network from {SIZE} inputs to {len(MOVES)} moves: {error!r}") from None

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        for weight, bias in self.layers[:-1]:
            inputs = self._activation(inputs @ weight + bias)
        weight, bias = self.layers[-1]
        return inputs @ weight + bias


def save_policy(path: str | Path, layers: Sequence[tuple[Any, Any]], activation: str, sight: str = "truth") -> None:
    """Each layer is a weight of shape (outputs, inputs) and a bias. `activation` follows all but the last."""
    if activation not in _ACTIVATIONS:
        raise ValueError(
            f"activation must be {' or '.join(_ACTIVATIONS)}. Other networks play through `state_agent.Team`."
        )
    arrays = {
        f"{name}{index}": part for index, layer in enumerate(layers) for name, part in zip(("weight", "bias"), layer)
    }
    save_weights(Path(path), KIND, {"sight": sight, "activation": activation}, arrays)
