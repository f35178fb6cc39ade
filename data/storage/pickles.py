"""Read and write streams of pickles. Reading builds only plain data and numeric arrays, so it cannot run code."""

from __future__ import annotations

import io
import math
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from data.storage.scout import LIMITS, scouting
from data.support.errors import UserError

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


class _DType:
    """Stands in for `numpy.dtype`, whose pickled state could declare raw bytes to be object pointers."""

    def __init__(self, code: str, *_: object) -> None:
        self.code, self.order = code, "="

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order = state[1]


def _numeric(dtype: _DType | str) -> np.dtype:
    result = np.dtype(dtype) if isinstance(dtype, str) else np.dtype(str(dtype.code)).newbyteorder(dtype.order)  # type: ignore[arg-type]
    if result.kind not in "biuf":
        raise pickle.UnpicklingError(f"it holds an array of {result}, not of numbers")
    return result


class _Array(np.ndarray):
    def __setstate__(self, state: Any) -> None:
        version, shape, dtype, fortran, content = state
        super().__setstate__((version, shape, _numeric(dtype), fortran, content))


def _from_buffer(content: bytes, dtype: _DType | str, shape: tuple[int, ...], order: Any = "C") -> np.ndarray:
    return np.frombuffer(content, _numeric(dtype)).reshape(shape, order=order)


def _storage(content: bytes) -> np.ndarray:
    """Torch's storage format: three header pickles, the storage, its key, an 8-byte count, then the values."""
    stream = io.BytesIO(content)
    parts = [_Reader(stream).load() for _ in range(5)]
    return np.frombuffer(content, _numeric(parts[3][1]), offset=stream.tell() + 8)


def _tensor(storage: np.ndarray, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object) -> Any:
    if math.prod(shape) > storage.size or min((offset, *shape, *strides)) < 0:
        raise pickle.UnpicklingError("a tensor does not fit its storage")
    size = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage.data, offset * size, [stride * size for stride in strides])


_BUILDERS: dict[str, Callable[..., Any]] = {
    "numpy.dtype": _DType,
    "numpy.ndarray": lambda shape, dtype, content: _from_buffer(content, dtype, shape),
    "numpy.core.multiarray._reconstruct": lambda *_: _Array(0),
    "numpy.core.multiarray.scalar": lambda dtype, content: _from_buffer(content, dtype, ()).item(),
    "numpy.core.numeric._frombuffer": _from_buffer,
    "torch.storage._load_from_bytes": _storage,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_parameter": lambda tensor, *_: tensor,
    "collections.OrderedDict": dict,
    "_codecs.encode": lambda text, _: text.encode("latin1"),  # bytes, as protocol 2 writes them
}


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGE_TYPES:
            return _STORAGE_TYPES[name]
        build = _BUILDERS.get(f"{module.replace('numpy._core', 'numpy.core')}.{name}")
        if build is None:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not plain data")
        return lambda *arguments: build(*arguments)  # a fresh object, because a pickle can set its attributes

    def persistent_load(self, description: Any) -> Any:
        return description


def load(file: IO[bytes]) -> Any:
    """The next pickle in `file`. Tensors come back as NumPy arrays."""
    return _Reader(file).load()


def read_stream(path: Path) -> Iterator[tuple[int, Any]]:
    """Each pickle in the file with its byte offset. A file that is cut off yields its whole ones and says so."""
    size = path.stat().st_size
    count = 0
    with path.open("rb") as file, scouting(path, load) as is_safe:
        while (offset := file.tell()) < size:
            if not is_safe():
                raise UserError(f"{path} is refused: record {count + 1} is damaged, or past the limits of {LIMITS}.")
            try:
                value = load(file)
            except Exception as error:  # damaged bytes can raise almost anything
                if count and (isinstance(error, EOFError) or "truncated" in str(error)):
                    print(f"{path} is cut off: using its {count} whole frames", file=sys.stderr)
                    return
                raise UserError(f"{path} cannot be read as data (record {count + 1}): {error}") from None
            count += 1
            yield offset, value


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):  # NumPy 2's own form names a module that NumPy 1 lacks
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        return NotImplemented


def dump(value: Any, file: IO[bytes]) -> None:
    """Append one pickle in a single write, so that an interruption does not leave half of it."""
    buffer = io.BytesIO()
    _Writer(buffer, protocol=5).dump(value)
    file.write(buffer.getbuffer())
