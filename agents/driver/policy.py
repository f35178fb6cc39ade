"""The driver's network at play time: a plain ReLU stack."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from data.weights import load_weights

KIND = "policy"


class Policy:
    def __init__(self, path: Path) -> None:
        _, arrays = load_weights(path, KIND)
        self.layers = [
            (np.ascontiguousarray(arrays[f"weight{index}"].T, np.float32), arrays[f"bias{index}"].astype(np.float32))
            for index in range(len(arrays) // 2)
        ]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """A preference for each output."""
        for weight, bias in self.layers[:-1]:
            inputs = np.maximum(inputs @ weight + bias, 0)
        weight, bias = self.layers[-1]
        return inputs @ weight + bias
