"""What the trainers need of a student's policy. It is checked before any long work starts."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from agents.world import ACCELERATION, CONTROLS, STEER
from data.support.errors import UserError
from tournament.own.states import State, example_state
from vision.own.package import describe, last_return

CONTRACT = f"""The contract: policy.py defines Policy(example_state), a torch module that TorchScript can compile.
For a state with N rows (see state.py):
  observe(state)         returns finite features, (N, F)
  network(features)      returns a score for each move, (N, number of rows in `moves`)
  controls(state, move)  takes the moves' numbers, (N,), and returns (N, {len(CONTROLS)}): {", ".join(CONTROLS)}
  forward(state)         returns the controls of the moves with the highest scores"""
_ROWS = 37  # unlike any size that a layer is likely to have


def _refuse(function: Callable[..., Any], problem: str) -> UserError:
    return UserError(f"{last_return(function)}: {problem}.\n{CONTRACT}")


def _check_shape(function: Callable[..., Any], value: Any, rows: int, columns: int | None) -> None:
    is_table = isinstance(value, torch.Tensor) and value.ndim == 2 and value.dtype == torch.float32
    if not (is_table and value.shape == (rows, columns or value.shape[1])):
        wanted = f"float32 numbers of the shape ({rows}, {columns or 'F'}) are needed"
        raise _refuse(function, f"for N = {rows}, {function.__name__} returns {describe(value)}, where {wanted}")
    if not value.isfinite().all():
        column = int((~value.isfinite()).any(0).nonzero()[0])
        raise _refuse(function, f"{function.__name__} returns NaN or infinity in column {column}")


def _check_parts(policy: Any, state: State) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the features, and the controls of the best moves."""
    rows, features = len(state["team"]), policy.observe(state)
    # The starter's `observe` only passes the work on, so the line to name is in the function that does it.
    _check_shape(policy.observe.__globals__.get("features", policy.observe), features, rows, None)
    scores = policy.network(features)
    _check_shape(policy.network.forward, scores, rows, len(policy.moves))
    if not scores.requires_grad:
        raise _refuse(policy.network.forward, "the scores have no gradient; argmax, a comparison or detach() does that")
    controls = policy.controls(state, scores.argmax(1))
    _check_shape(policy.controls, controls, rows, len(CONTROLS))
    return features, controls


def _check_moves(policy: Any, state: State, folder: Path) -> None:
    for move in range(len(policy.moves)):
        controls = policy.controls(state, torch.full((_ROWS,), move))
        if controls[:, STEER].abs().max() > 1 or controls[:, ACCELERATION:].min() < 0 or controls.max() > 1:
            ranges = "steer must be from -1 to 1, and the other controls from 0 to 1"
            raise UserError(f"{folder / 'moves.py'}: move {move}, counting from 0, is out of range: {ranges}.")


def _scripted(policy: Any, folder: Path) -> Any:
    try:
        return torch.jit.script(policy)
    except Exception as error:  # the compiler has errors of many types, whose text names the innermost place first
        places = re.findall(r'File "(.+?)", line (\d+)', str(error))
        theirs = [f"{file}, line {line}" for file, line in places if Path(file).is_relative_to(folder.resolve())]
        reason = str(error).strip().split('File "')[0].strip().rstrip(":.")
        raise UserError(
            f"{theirs[0] if theirs else folder}: TorchScript cannot compile this: {reason}.\n{CONTRACT}"
        ) from None


def check_policy(policy: Any, folder: Path) -> tuple[int, int]:
    """Returns how many features and moves it has."""
    trial, state = copy.deepcopy(policy), example_state(_ROWS)  # a trial would change the real one's batch statistics
    _check_parts(trial.train(), state)
    _check_parts(trial.eval(), example_state(1))
    features, controls = _check_parts(trial, state)
    _check_moves(trial, state, folder)
    _check_shape(trial.forward, trial(state), _ROWS, len(CONTROLS))
    if not torch.allclose(_scripted(trial, folder)(state), controls):
        raise _refuse(
            trial.forward, "forward does not return the controls of the best moves, which are what is trained"
        )
    return features.shape[1], len(policy.moves)
