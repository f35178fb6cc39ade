"""The little that we ask of OpenGL directly, in the context that the engine has made."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from data.support.system.native import opengl_address


class Format(NamedTuple):
    """A texture's format, in OpenGL's constants."""

    stored_as: int
    channels: int


RGBA16 = Format(stored_as=0x805B, channels=0x1908)
DEPTH32F = Format(stored_as=0x8CAC, channels=0x1902)
COLOUR, LABEL, DEPTH, STENCIL = 0x8CE0, 0x8CE3, 0x8D00, 0x8D20  # a framebuffer's slots
_ALL_SLOTS = (*range(COLOUR, LABEL + 1), DEPTH, STENCIL)
_FRAMEBUFFER = 0x8D40
_OBJECT_NAME = 0x8CD1
_TEXTURE_2D = 0x0DE1
_FLOAT = 0x1406
_RASTERIZER_DISCARD = 0x8C89
_MOST_NAMES = 1024  # of one game's framebuffers; 14 cameras take about 600


@cache
def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)(opengl_address(name))


def _call(name: str, *arguments: Any) -> None:
    """For a function with no result, whose arguments are all whole numbers or pointers."""
    _function(name, None, *[ctypes.c_void_p] * len(arguments))(*arguments)


@contextmanager
def nothing_drawn() -> Iterator[None]:
    _call("glEnable", _RASTERIZER_DISCARD)
    try:
        yield
    finally:
        _call("glDisable", _RASTERIZER_DISCARD)


def free_name() -> int:
    """The number that the next framebuffer is likely to get."""
    name = ctypes.c_uint()
    _call("glGenFramebuffers", 1, ctypes.byref(name))
    _call("glDeleteFramebuffers", 1, ctypes.byref(name))
    return name.value


def framebuffers() -> set[int]:
    """The recent ones. Some drivers never reuse a name, so names grow from game to game."""
    newest = free_name()
    exists = _function("glIsFramebuffer", ctypes.c_bool, ctypes.c_uint)
    return {name for name in range(max(1, newest - _MOST_NAMES), newest + _MOST_NAMES) if exists(name)}


def detach(framebuffers: Iterable[int], slots: Sequence[int] = _ALL_SLOTS) -> None:
    """OpenGL skips all drawing into a framebuffer that has no images left."""
    for framebuffer in framebuffers:
        _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
        for slot in slots:
            _call("glFramebufferTexture", _FRAMEBUFFER, slot, 0, 0)
    _call("glBindFramebuffer", _FRAMEBUFFER, 0)


def reallocate(framebuffer: int, slot: int, new: Format, width: int, height: int) -> None:
    """Give an attached texture another format and size. OpenGL ignores this where the engine has made it immutable."""
    texture = ctypes.c_int()
    _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
    _call("glGetFramebufferAttachmentParameteriv", _FRAMEBUFFER, slot, _OBJECT_NAME, ctypes.byref(texture))
    _call("glBindTexture", _TEXTURE_2D, texture.value)
    _call("glTexImage2D", _TEXTURE_2D, 0, new.stored_as, width, height, 0, new.channels, _FLOAT, None)
