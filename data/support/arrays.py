"""Lets one piece of code run on NumPy arrays, as it does in play, and on torch tensors, to be trained or exported."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

Array = Any  # a NumPy array or a torch tensor


def library_of(array: Array) -> Any:
    """`numpy` or `torch`, which name most functions alike. Nothing here imports torch."""
    return np if isinstance(array, (np.ndarray, np.generic, complex, float)) else sys.modules["torch"]


def as_tensor(values: Array, device: Any) -> Array:
    """In single precision, which is what a network takes."""
    tensor = sys.modules["torch"].as_tensor(values)
    return single_precision(tensor).to(device, non_blocking=True)


def like(values: np.ndarray, other: Array) -> Array:
    """NumPy's `values`, as the kind of array that `other` is."""
    return values if library_of(other) is np else as_tensor(values, other.device)


def as_numpy(array: Array) -> np.ndarray:
    return array if library_of(array) is np else array.cpu().numpy()


def stack(arrays: Sequence[Array]) -> Array:
    """Along a new first axis."""
    library = library_of(arrays[0])
    return np.array(arrays) if library is np else library.stack(list(arrays))


def places(array: Array, axis: int) -> Array:
    """0, 1, 2 and so on, for each place along that axis."""
    library = library_of(array)
    return np.arange(array.shape[axis]) if library is np else library.arange(array.shape[axis], device=array.device)


def single_precision(array: Array) -> Array:
    if library_of(array) is np:
        return array.astype({"c": np.complex64, "f": np.float32}.get(array.dtype.kind, array.dtype), copy=False)
    return array.cfloat() if array.is_complex() else array.float() if array.is_floating_point() else array


def unpair(pairs: Sequence[Array], shape: Array) -> Array:
    """Complex arrays that broadcast against the matrix `shape`, as float32 columns, two for each."""
    library = library_of(shape)
    if library is np:
        stacked = np.empty((len(pairs), *shape.shape), np.complex64)
        for row, pair in enumerate(pairs):
            stacked[row] = pair
        return np.ascontiguousarray(stacked.transpose(1, 2, 0)).view(np.float32)
    stacked = library.stack(library.broadcast_tensors(shape, *pairs)[1:], -1)
    return library.view_as_real(single_precision(stacked)).flatten(-2)
