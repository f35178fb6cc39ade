"""Read and write streams of pickles. Reading builds only plain data and numeric arrays, so it cannot run code."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import pickle
import struct
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from data.storage.records import Records
from data.storage.scout import Refused
from data.storage.unpickling import MakeTensor, SafeUnpickler
from data.support.errors import UserError

LONGEST_RECORD = 2048 * 2**20  # a whole match with its images, as one list, is 1,650 MB
LONGEST_COMPRESSED_RECORD = 256 * 2**20  # unpacked; a file can be a thousand times smaller than that
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_ZIP_OPENING = b"PK\x03\x04"
# torch ends a zip with three records. The middle one says how far into the zip the first lies. `zipfile` cannot be
# asked, because it takes the end of one zip for that of another of the same length.
_ZIP_END, _ZIP64_LOCATOR = struct.Struct("<56x4s4xQ4x22x"), b"PK\x06\x07"
_OLD_TORCH_OPENING = b"\x80\x02\x8a\nl\xfc"


def load(file: IO[bytes]) -> Any:
    """The next pickle of a file that `read_stream` has passed. Tensors come back as NumPy arrays."""
    try:
        return SafeUnpickler(file).load()
    except (pickle.UnpicklingError, EOFError) as error:
        name = getattr(file, "name", "The file")
        raise UserError(f"{name} has changed since it was opened, or it is compressed: {error}") from None


def read_stream(path: Path, make_tensor: MakeTensor | None = None) -> Iterator[tuple[int, Any]]:
    """Each pickle in the file with its byte offset. A file that is cut off yields its whole ones and says so.

    The file may be compressed, or written by `torch.save`.
    """
    count = 0
    with path.open("rb") as file:
        try:
            for record in _read_any(file, make_tensor):
                count += 1
                yield record
        except Refused as reason:
            raise UserError(
                f"{path} is refused: record {count + 1} is damaged, or past the limits: {reason}."
            ) from None
        except EOFError:
            if not count:
                raise UserError(f"{path} is cut off within its first record, or it is not a pickle.") from None
            print(f"{path} is cut off: using its {count} whole frames", file=sys.stderr)
        except Exception as error:  # damaged bytes can raise almost anything
            raise UserError(f"{path} cannot be read as data (record {count + 1}): {error}") from None


def _read_any(file: io.BufferedReader, make_tensor: MakeTensor | None) -> Iterator[tuple[int, Any]]:
    opening = file.peek(len(_OLD_TORCH_OPENING))
    if opening.startswith(_OLD_TORCH_OPENING):
        raise ValueError("it is in the format of torch 1.5 or older. Save it again with pickle or a newer torch")
    if opening.startswith(_ZIP_OPENING):
        yield from _read_torch_archives(file.read(), make_tensor)
        return
    stream, longest, offset = file, LONGEST_RECORD, 0
    for magic, decompress in _DECOMPRESSORS.items():
        if opening.startswith(magic):
            stream, longest = decompress(file), LONGEST_COMPRESSED_RECORD
    for record in Records(stream, longest):
        yield offset, SafeUnpickler(io.BytesIO(record), make_tensor).load()
        offset += len(record)


def _read_torch_archives(content: bytes, make_tensor: MakeTensor | None) -> Iterator[tuple[int, Any]]:
    """Each call of `torch.save` on an open file adds a zip, and only a zip's end says where it starts."""
    edges = [len(content)]
    while edges[-1] >= _ZIP_END.size:
        end_start = edges[-1] - _ZIP_END.size
        signature, bytes_before_end = _ZIP_END.unpack_from(content, end_start)
        if signature != _ZIP64_LOCATOR:
            break
        edges.append(max(end_start - bytes_before_end, 0))
    if edges[-1]:  # reading this part then says what is wrong with it
        edges.append(0)
    edges.reverse()
    for start, end in zip(edges, edges[1:]):
        yield start, _read_torch_archive(content[start:end], make_tensor)


def _read_torch_archive(content: bytes, make_tensor: MakeTensor | None) -> Any:
    archive = zipfile.ZipFile(io.BytesIO(content))
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    main = next((name for name in sizes if name.endswith("/data.pkl")), None)
    if main is None:
        raise ValueError("it is a zip that torch.save did not write. Unpack it first")
    if sum(sizes.values()) > max(len(content), LONGEST_COMPRESSED_RECORD):
        raise Refused(f"it unpacks to over {LONGEST_COMPRESSED_RECORD >> 20} MB")
    storages = main.removesuffix(".pkl") + "/"
    largest = max((size for name, size in sizes.items() if name.startswith(storages)), default=0)
    record = next(iter(Records(archive.open(main), LONGEST_RECORD, largest)))
    return SafeUnpickler(io.BytesIO(record), make_tensor, cache(lambda key: archive.read(storages + key))).load()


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
