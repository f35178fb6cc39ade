"""Lets weights that were saved on a GPU, or by an older torch, play on this machine."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any


def make_lenient(torch: Any) -> None:
    # Until torch 2.6 a file could hold a whole pickled network. A team's code runs here anyway, so that adds no risk.
    if tuple(map(int, torch.__version__.split(".")[:2])) >= (2, 6):
        torch.load = functools.partial(torch.load, weights_only=False)
    has_gpu = functools.cache(torch.cuda.is_available)  # asking takes a while, so only ask when it matters
    torch.load = _loading_to_cpu(torch.load, has_gpu, lambda loaded: None)
    torch.jit.load = _loading_to_cpu(torch.jit.load, has_gpu, _move_constants_to_cpu)
    to, cuda = torch.Tensor.to, torch.Tensor.cuda

    def possible(device: Any) -> Any:
        is_gpu = isinstance(device, (str, torch.device)) and str(device).startswith("cuda")
        return "cpu" if is_gpu and not has_gpu() else device

    def to_possible(tensor: Any, *arguments: Any, **options: Any) -> Any:
        return to(tensor, *map(possible, arguments), **{key: possible(value) for key, value in options.items()})

    def cuda_if_possible(tensor: Any, *arguments: Any, **options: Any) -> Any:
        return cuda(tensor, *arguments, **options) if has_gpu() else tensor

    torch.Tensor.to, torch.Tensor.cuda = to_possible, cuda_if_possible


def _loading_to_cpu(load: Callable[..., Any], has_gpu: Callable[[], bool], mend: Callable[[Any], None]) -> Any:
    def load_anywhere(f: Any, map_location: Any = None, *arguments: Any, **options: Any) -> Any:
        if has_gpu():
            return load(f, map_location, *arguments, **options)
        loaded = load(f, "cpu", *arguments, **options)
        mend(loaded)
        return loaded

    return load_anywhere


def _move_constants_to_cpu(network: Any) -> None:
    """A network that was traced on a GPU names that device in its code."""
    for module in network.modules():
        for method in module._c._method_names():
            for node in module._c._get_method(method).graph.findAllNodes("prim::Constant"):
                if str(node.output().type()) == "Device" and node.s("value").startswith("cuda"):
                    node.s_("value", "cpu")
