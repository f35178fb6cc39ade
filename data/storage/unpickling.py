"""An unpickler that builds only plain data and numeric arrays, so that a file cannot run code."""

from __future__ import annotations

import math
import pickle
import re
from collections.abc import Callable
from functools import lru_cache
from operator import index
from typing import IO, Any

import numpy as np

MakeTensor = Callable[[np.ndarray, bool], Any]  # from its values, and whether it required gradients

_STORAGE_TYPES = {
    "FloatStorage": "f4",
    "DoubleStorage": "f8",
    "HalfStorage": "f2",
    "LongStorage": "i8",
    "IntStorage": "i4",
    "ShortStorage": "i2",
    "CharStorage": "i1",
    "ByteStorage": "u1",
    "BoolStorage": "?",
}
# A pickled tensor's storage is five small pickles, of which the fourth names its type, then a count and the values.
_STORAGE_HEADER = re.compile(rb"\x80\x02\x8a\n.{0,200}?ctorch\n(\w+)\n.{0,100}?Q\.\x80\x02].{0,50}?a\..{8}", re.DOTALL)
_LONGEST_TYPE_CODE = 16
_MOST_EMPTY_ROWS = 1024


class _DType:
    """Stands in for `numpy.dtype`, whose pickled state could declare raw bytes to be object pointers."""

    def __init__(self, code: str, *_: object) -> None:
        self.code, self.order = code, "="

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order = state[1]


@lru_cache(maxsize=64)
def _numeric_type(code: str, order: Any) -> np.dtype:
    if not (isinstance(code, str) and len(code) <= _LONGEST_TYPE_CODE and np.dtype(code).kind in "biuf"):
        raise pickle.UnpicklingError(f"it holds an array of {code!r:.40}, not of numbers")
    return np.dtype(code).newbyteorder(order) if order else np.dtype(code)


def _numeric(dtype: _DType | str) -> np.dtype:
    return _numeric_type(dtype, None) if isinstance(dtype, str) else _numeric_type(dtype.code, dtype.order)


def _checked(array: np.ndarray) -> np.ndarray:
    """An empty array takes no room in a file, however many rows it has for someone to loop over."""
    if not array.size and math.prod(filter(None, array.shape)) > _MOST_EMPTY_ROWS:
        raise pickle.UnpicklingError(f"it holds an empty array of shape {array.shape}")
    return array


class _Array(np.ndarray):
    def __setstate__(self, state: Any) -> None:
        version, shape, dtype, fortran, content = state
        super().__setstate__((version, shape, _numeric(dtype), fortran, content))
        _checked(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)  # so that a file made from it does not name this class


def _from_buffer(content: bytes, dtype: _DType | str, shape: tuple[int, ...], order: Any = "C") -> np.ndarray:
    return _checked(np.frombuffer(content, _numeric(dtype)).reshape(shape, order=order))


def _storage(content: bytes) -> np.ndarray:
    header = _STORAGE_HEADER.match(content)
    if header is None or header[1].decode() not in _STORAGE_TYPES:
        raise pickle.UnpicklingError("it holds a tensor that is not plain data")
    return np.frombuffer(content, _numeric(_STORAGE_TYPES[header[1].decode()]), offset=header.end())


def _tensor(storage: np.ndarray, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object) -> Any:
    size = storage.itemsize
    steps = [index(stride) * size for stride in strides]
    if min((index(offset), *steps)) >= 0:
        tensor = np.ndarray(shape, storage.dtype, storage.data, offset * size, steps)
        if tensor.size <= storage.size:
            return _checked(tensor)
    raise pickle.UnpicklingError("a tensor does not fit its storage")


_BUILDERS: dict[str, Callable[..., Any]] = {
    "numpy.dtype": _DType,
    "numpy.ndarray": lambda shape, dtype, content: _from_buffer(content, dtype, shape),
    "numpy.core.multiarray._reconstruct": lambda *_: _Array(0),
    "numpy.core.multiarray.scalar": lambda dtype, content: _from_buffer(content, dtype, ()).item(),
    "numpy.core.numeric._frombuffer": _from_buffer,
    "torch.storage._load_from_bytes": _storage,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_parameter": lambda tensor, *_: tensor.reshape(tensor.shape),
    "collections.OrderedDict": lambda: {},
    # Bytes, as protocol 2 writes them.
    "_codecs.encode": lambda text, _: text.encode("latin1"),
    "__builtin__.bytes": lambda: b"",
}


class SafeUnpickler(pickle.Unpickler):
    """Tensors become arrays, or what `make_tensor` makes. `storage_named` gives the bytes of a `torch.save` archive."""

    def __init__(
        self,
        file: IO[bytes],
        make_tensor: MakeTensor | None = None,
        storage_named: Callable[[str], bytes] | None = None,
    ) -> None:
        super().__init__(file)
        self._make_tensor, self._storage_named = make_tensor, storage_named

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGE_TYPES:
            return _STORAGE_TYPES[name]
        build = _BUILDERS.get(f"{module.replace('numpy._core', 'numpy.core')}.{name}")
        if build is None:
            raise pickle.UnpicklingError(f"it asks for {module:.80}.{name:.80}, which is not plain data")
        # Each is a fresh function, because a pickle can set its attributes.
        if build is _tensor and (make := self._make_tensor):
            return lambda *arguments: make(_tensor(*arguments), arguments[4] is True)
        return lambda *arguments: build(*arguments)

    def persistent_load(self, description: Any) -> Any:
        if self._storage_named is None:
            raise pickle.UnpicklingError("it refers to data outside itself")
        _, dtype, key, *_ = description
        return np.frombuffer(self._storage_named(key), _numeric(dtype))
