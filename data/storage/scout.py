"""Measures a pickle before it is loaded, by following its instructions without building anything.

A few bytes of pickle can ask for gigabytes, for years of hashing or for a stack overflow, all inside the C unpickler,
where nothing can interrupt them.
"""

from __future__ import annotations

import pickletools
from collections.abc import Callable
from dataclasses import dataclass

MOST_INSTRUCTIONS = 5_000_000  # a step takes 1,300, so this is a list of three whole matches
MOST_REPEATED_BYTES = 256 * 2**20  # that a record uses again, through references to its own parts
_MOST_REPEATED_OBJECTS = 1_000_000
_DEEPEST = 200
_MOST_ODD_KEYS = 10_000  # keys that are not text can be chosen to collide
_LONGEST_NUMBER_BYTES = 1000

_OPCODES = {ord(opcode.code): opcode for opcode in pickletools.opcodes}
_LENGTH_BYTES = {
    pickletools.TAKEN_FROM_ARGUMENT1: 1,
    pickletools.TAKEN_FROM_ARGUMENT4: 4,
    pickletools.TAKEN_FROM_ARGUMENT4U: 4,
    pickletools.TAKEN_FROM_ARGUMENT8U: 8,
}
_NUMBERS = {"BININT", "BININT1", "BININT2", "BINFLOAT"}
_BLOBS = {"SHORT_BINBYTES", "BINBYTES", "BINBYTES8", "BYTEARRAY8"}
_FILLING = {"APPEND", "APPENDS", "SETITEM", "SETITEMS", "ADDITEMS", "BUILD"}
_KEY_STRIDES = {"SETITEM": 2, "SETITEMS": 2, "DICT": 2, "ADDITEMS": 1, "FROZENSET": 1}


class Refused(Exception):
    """The record is damaged or past a limit. The message says which."""


@dataclass
class _Value:
    """What the unpickler would build, with its shared parts counted as often as anything that walks it meets them."""

    objects: int = 1
    size: int = 0  # bytes of text and of arrays
    depth: int = 0
    is_text: bool = False
    is_made_by_call: bool = False
    is_shared: bool = False


class Scout:
    """`reach(n)` gives a buffer with at least the record's first n bytes, or raises EOFError."""

    def __init__(self, reach: Callable[[int], bytearray], outside_bytes: int = 0) -> None:
        self.end = 0
        self.payloads: list[tuple[int, int]] = []  # where its numbers and arrays are, which could be any others
        self.truths: list[int] = []  # where it says True or False
        self._reach, self._content, self._frame_end = reach, bytearray(), 0
        self._outside_bytes = outside_bytes  # of the largest array that it may refer to in another file
        self._stack: list[_Value] = []
        self._below_marks: list[list[_Value]] = []
        self._memo: dict[int, _Value] = {}
        self._repeated_objects = self._repeated_bytes = self._odd_keys = 0

    def walk(self) -> None:
        """Raises Refused or EOFError. Afterwards, `end` is the record's length."""
        try:
            for _ in range(MOST_INSTRUCTIONS):
                self._skip(1)
                opcode = _OPCODES[self._content[self.end - 1]]
                if opcode.name == "STOP":
                    self._leave_frame()
                    return
                self._follow(opcode, self._argument(opcode) if opcode.arg else self.end)
        except (LookupError, ValueError):
            raise Refused("it is not a pickle") from None
        raise Refused(f"it has over {MOST_INSTRUCTIONS:,} parts")

    def _skip(self, count: int) -> int:
        start, self.end = self.end, self.end + count
        if start < self._frame_end < self.end:  # the unpickler would drop the frame's rest, and so read other bytes
            raise ValueError
        if self.end > len(self._content):
            self._content = self._reach(self.end)
        return start

    def _leave_frame(self) -> None:
        if self.end < self._frame_end:
            raise ValueError

    def _number_from(self, start: int) -> int:
        return int.from_bytes(self._content[start : self.end], "little")

    def _argument(self, opcode: pickletools.OpcodeInfo) -> int:
        """Move past it, and give its start."""
        assert opcode.arg is not None
        width, start = opcode.arg.n, self.end
        if width in _LENGTH_BYTES:
            return self._skip(self._number_from(self._skip(_LENGTH_BYTES[width])))
        if width != pickletools.UP_TO_NEWLINE:
            return self._skip(width)
        for _ in range(2 if opcode.name in ("GLOBAL", "INST") else 1):
            while (newline := self._content.find(b"\n", self.end)) < 0:
                self._skip(len(self._content) - self.end)
                self._content = self._reach(self.end + 1)
            self._skip(newline + 1 - self.end)
        return start

    def _follow(self, opcode: pickletools.OpcodeInfo, start: int) -> None:
        name, stack = opcode.name, self._stack
        if name == "MEMOIZE":
            self._memo[len(self._memo)] = stack[-1]
        elif name.endswith(("GET", "PUT")):
            self._use_memo(name, self._number_from(start) if "BIN" in name else int(self._content[start : self.end]))
        elif name == "MARK":
            self._below_marks.append(stack)
            self._stack = []
        elif name == "DUP":
            stack.append(self._share(stack[-1]))
        elif name == "FRAME":
            self._leave_frame()
            self._frame_end = self.end + self._number_from(start)
        elif opcode.stack_before:
            self._combine(opcode)
        elif name != "PROTO":
            self._push_simple(name, start)

    def _push_simple(self, name: str, start: int) -> None:
        if name in _NUMBERS or name in _BLOBS:
            self.payloads.append((start, self.end))
        elif name in ("NEWTRUE", "NEWFALSE"):
            self.truths.append(start - 1)
        elif name in ("INT", "LONG", "LONG4") and self.end - start > _LONGEST_NUMBER_BYTES:
            raise Refused("it has a number with thousands of digits")
        self._stack.append(_Value(1, self.end - start, 0, "UNICODE" in name))

    def _use_memo(self, name: str, slot: int) -> None:
        if name.endswith("GET"):
            self._stack.append(self._share(self._memo[slot]))
        elif 0 <= slot <= len(self._memo) + 1:  # the unpickler makes room for every lower slot
            self._memo[slot] = self._stack[-1]
        else:
            raise ValueError

    def _share(self, value: _Value) -> _Value:
        value.is_shared = True
        self._repeat(value.objects, value.size)
        return value

    def _repeat(self, objects: int, size: int) -> None:
        self._repeated_objects += objects - 1
        self._repeated_bytes += size
        if self._repeated_objects > _MOST_REPEATED_OBJECTS or self._repeated_bytes > MOST_REPEATED_BYTES:
            raise Refused(f"it repeats over {MOST_REPEATED_BYTES >> 20} MB or a million of its own parts")

    def _combine(self, opcode: pickletools.OpcodeInfo) -> None:
        """Take values from the stack, and put them into a new one, or into the one beneath them."""
        name, fills = opcode.name, opcode.name in _FILLING
        if pickletools.markobject in opcode.stack_before:
            parts, self._stack = self._stack, self._below_marks.pop()
        else:
            parts = [self._stack.pop() for _ in opcode.stack_before[fills:]][::-1]
        if not opcode.stack_after:
            return
        if name == "READONLY_BUFFER":  # which hands back the same object
            return self._stack.extend(parts)
        if not fills:
            self._stack.append(_Value(is_made_by_call="TUPLE" not in name))
        whole = self._stack[-1]
        if whole.is_shared:  # otherwise its measures, which are a part of other values' by now, could grow unseen
            raise Refused("it holds something that holds itself")
        if name in _KEY_STRIDES:
            self._odd_keys += sum(not key.is_text for key in parts[:: _KEY_STRIDES[name]])
            if whole.is_made_by_call:  # it may be an array, and each item that is set may fill all of it
                self._repeat(1, whole.size * len(parts))
        elif name == "BINPERSID":
            whole.size += self._outside_bytes
            self._repeat(1, self._outside_bytes)
        for part in parts:
            whole.objects += part.objects
            whole.size += part.size
            whole.depth = max(whole.depth, part.depth + 1)
        if whole.depth > _DEEPEST:
            raise Refused(f"it is over {_DEEPEST} levels deep")
        if self._odd_keys > _MOST_ODD_KEYS:
            raise Refused(f"it has over {_MOST_ODD_KEYS:,} keys that are not text")
