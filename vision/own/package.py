"""Imports the network from an agent's package, and checks that it keeps the contract before any long work starts."""

from __future__ import annotations

import copy
import importlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import torch
from torch import nn

from data.camera import HEIGHT, WIDTH
from data.support.errors import UserError

CONTRACT = f"""The contract: the class is a torch.nn.Module that is built with no arguments.
Its forward(images) takes floats from 0 to 1 with the shape (N, 3, {HEIGHT}, {WIDTH}), and returns (presence, centre):
  presence  (N,)    logits, above 0 where the puck is visible
  centre    (N, 2)  the puck's x and y, in pixels from the top left
Further tensors with N rows may follow. An optional function loss(outputs, visible, centre), in the same file,
gets them all and the true values, and returns a tensor with one number, or a dict of such tensors."""


class OwnNetwork(NamedTuple):
    folder: Path  # the package
    module: nn.Module
    loss: Callable[..., Any] | None

    @property
    def source(self) -> str:
        """The text of the package's files that define the network's layers, which changes when the student edits it."""
        files = {Path(inspect.getfile(type(layer))) for layer in self.module.modules()}
        return "".join(file.read_text("utf-8") for file in sorted(files) if file.is_relative_to(self.folder.resolve()))


@contextmanager
def blaming_lines_in(folder: Path, contract: str = CONTRACT) -> Iterator[None]:
    """Turn whatever the student's code raises into a message that names their line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        steps = traceback.extract_tb(error.__traceback__)
        places = [(step.filename, step.lineno) for step in steps]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        theirs = [f"{file}, line {line}" for file, line in places if Path(file).is_relative_to(folder.resolve())]
        raise UserError(f"{theirs[-1] if theirs else folder}: {type(error).__name__}: {error}\n{contract}") from None


def last_return(function: Callable[..., Any]) -> str:
    lines, first = inspect.getsourcelines(function)
    returns = [number for number, line in enumerate(lines, first) if line.split()[:1] == ["return"]]
    return f"{inspect.getfile(function)}, line {returns[-1] if returns else first}"


def describe(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return f"a tensor of the shape {tuple(value.shape)}"
    if isinstance(value, (tuple, list)):
        return f"({', '.join(map(describe, value))})"
    return "None" if value is None else f"a {type(value).__name__}"


def _check_outputs(module: nn.Module, count: int) -> tuple[torch.Tensor, ...]:
    outputs = module(torch.rand(count, 3, HEIGHT, WIDTH).contiguous(memory_format=torch.channels_last))
    are_tensors = isinstance(outputs, (tuple, list)) and all(isinstance(part, torch.Tensor) for part in outputs)
    shapes = [tuple(part.shape) for part in outputs] if are_tensors else []
    if shapes[:2] != [(count,), (count, 2)] or any(shape[:1] != (count,) for shape in shapes):
        problem = f"for N = {count}, forward returns {describe(outputs)}"
    elif module.training and not (outputs[0].requires_grad and outputs[1].requires_grad):
        problem = "presence or centre has no gradient, so it cannot learn; argmax, a comparison or detach() does that"
    else:
        return tuple(outputs)
    raise UserError(f"{last_return(module.forward)}: {problem}.\n{CONTRACT}")


def _check(own: OwnNetwork) -> None:
    trial = copy.deepcopy(own.module)  # a trial would change the real one's batch statistics
    _check_outputs(trial.eval(), count=1)
    outputs = _check_outputs(trial.train(), count=3)
    if own.loss:
        loss = own.loss(outputs, torch.tensor([1.0, 0.0, 1.0]), torch.full((3, 2), HEIGHT / 2))
        terms = list(loss.values()) if isinstance(loss, dict) else [loss]
        are_numbers = all(isinstance(term, torch.Tensor) and term.ndim == 0 for term in terms)
        if not (are_numbers and any(term.requires_grad for term in terms)):
            problem = f"loss returns {describe(terms)}, where single numbers with a gradient are needed"
            raise UserError(f"{last_return(own.loss)}: {problem}.\n{CONTRACT}")


def import_own(folder: Path, module_name: str) -> ModuleType:
    """Import a module of the package in `folder`. Its code runs in this process, as the student's own."""
    package = folder.resolve()
    sys.path.insert(0, str(package.parent))
    if Path(importlib.import_module(package.name).__file__ or "").parent != package:
        raise UserError(f"Python already has a package called {package.name}. Give {folder} another name.")
    return importlib.import_module(f"{package.name}.{module_name}")


def load_network(folder: Path, name: str) -> OwnNetwork:
    """`name` is MODULE.CLASS within the package."""
    package = folder.resolve()
    if not (package / "__init__.py").is_file():
        raise UserError(f"{folder} is not an agent's folder. Make one with `python -m tournament.new my_image_agent`.")
    module_name, _, class_name = name.rpartition(".")
    not_found = f"{folder} has no {name}. Name your torch module with `--network MODULE.CLASS`.\n{CONTRACT}"
    if not package.joinpath(*module_name.split(".")).with_suffix(".py").is_file():
        raise UserError(not_found)
    with blaming_lines_in(folder):
        file = import_own(folder, module_name)
        network_class = getattr(file, class_name, None)
        if not (inspect.isclass(network_class) and issubclass(network_class, nn.Module)):
            raise UserError(not_found)
        loss = getattr(file, "loss", None)
        own = OwnNetwork(folder, network_class(), loss if inspect.isfunction(loss) else None)
        _check(own)
    return own
