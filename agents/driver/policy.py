"""A driver's network at play time, and its file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.driver.driver import DRIVERS, Driver
from agents.driver.features import INPUTS
from agents.driver.moves import MOVES
from data.storage.weights import load_weights, save_weights
from data.support.arrays import Array, library_of, like
from data.support.errors import MALFORMED, UserError

KIND = "policy"
Preferences = Callable[[np.ndarray], Any]  # from one row of inputs a kart to a preference for each move
_ACTIVATIONS: dict[str, Any] = {
    "relu": lambda values: values.clip(0, None),
    "tanh": lambda values: library_of(values).tanh(values),
}


class Layer(NamedTuple):
    weight: np.ndarray  # (inputs, outputs)
    bias: np.ndarray


class Policy:
    """A plain stack of layers. `driver` says which inputs it takes and which moves it chooses from."""

    def __init__(self, path: str | Path) -> None:
        about, arrays = load_weights(path, KIND)
        self.driver = driver = _driver_named_in(about, path)
        try:
            self.sight, self.activation = about.get("sight", "truth"), about.get("activation", "relu")
            self.layers = [
                Layer(np.ascontiguousarray(arrays[f"weight{index}"].T, np.float32), arrays[f"bias{index}"].astype("f4"))
                for index in range(len(arrays) // 2)
            ]
            outputs = self(np.ones((1, driver.input_size), np.float32))
            if outputs.shape != (1, driver.output_size) or not np.isfinite(outputs).all():
                raise ValueError(f"its outputs are {outputs}")
        except MALFORMED as error:
            sizes = f"{driver.input_size} inputs to {len(driver.moves)} moves"
            raise UserError(f"{path} is no network from {sizes}: {error!r}") from None

    @property
    def needs_opponents(self) -> bool:
        return bool(self.layers[0].weight[~self.driver.columns(opponents=False)].any())

    def __call__(self, values: Array) -> Array:
        activation = _ACTIVATIONS[self.activation]
        for index, (weight, bias) in enumerate(self.layers):
            values = (activation(values) if index else values) @ like(weight, values) + like(bias, values)
        return values


def _driver_named_in(about: dict[str, Any], path: str | Path) -> Driver:
    basic = DRIVERS["basic"]
    driver = Driver(
        tuple(about.get("inputs", basic.inputs)), tuple(about.get("moves", basic.moves)), about.get("fires", False)
    )
    if unknown := {*driver.inputs} - {*INPUTS} | {*driver.moves} - {*MOVES}:
        raise UserError(f"{path} uses inputs or moves that this kit does not have: {', '.join(sorted(unknown))}.")
    return driver


def save_policy(
    path: str | Path,
    layers: Sequence[tuple[Any, Any]],
    activation: str,
    sight: str = "truth",
    driver: Driver = DRIVERS["basic"],
) -> None:
    """Each layer is a weight of shape (outputs, inputs) and a bias. `activation` follows all but the last."""
    if activation not in _ACTIVATIONS:
        raise ValueError(
            f"activation must be {' or '.join(_ACTIVATIONS)}. Other networks play through `state_agent.Team`."
        )
    arrays = {
        f"{name}{index}": part for index, layer in enumerate(layers) for name, part in zip(("weight", "bias"), layer)
    }
    selection = {"inputs": driver.inputs, "moves": driver.moves, "fires": driver.fires}
    save_weights(Path(path), KIND, {"sight": sight, "activation": activation, **selection}, arrays)
