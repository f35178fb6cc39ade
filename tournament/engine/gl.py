"""The little that we ask of OpenGL directly, in the context that the engine has made."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from data.support.system.native import opengl_address

COLOUR, LABEL, DEPTH, STENCIL = 0x8CE0, 0x8CE3, 0x8D00, 0x8D20  # a framebuffer's slots
_ALL_SLOTS = (*range(COLOUR, LABEL + 1), DEPTH, STENCIL)
_FRAMEBUFFER = 0x8D40
_OBJECT_NAME = 0x8CD1
_TEXTURE_2D = 0x0DE1
_RENDERBUFFER = 0x8D41
_PIXEL_PACK_BUFFER = 0x88EB
_RGBA, _RED_INTEGER, _UNSIGNED_BYTE, _UNSIGNED_INT = 0x1908, 0x8D94, 0x1401, 0x1405
_STORED_AS = {COLOUR: 0x8058, LABEL: 0x8236, DEPTH: 0x8CAC}  # RGBA8, R32UI and DEPTH_COMPONENT32F
_READ_AS = {COLOUR: (_RGBA, _UNSIGNED_BYTE), LABEL: (_RED_INTEGER, _UNSIGNED_INT)}  # as stored, so nothing is converted
_SAMPLES_PASSED, _QUERY_WAIT = 0x8914, 0x8E13
_MOST_NAMES = 1024  # of one game's framebuffers; 14 cameras take about 600


@cache
def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)(opengl_address(name))


def _call(name: str, *arguments: Any) -> None:
    """For a function with no result, whose arguments are all whole numbers or pointers."""
    _function(name, None, *[ctypes.c_void_p] * len(arguments))(*arguments)


@cache
def _count_of_no_pixels() -> int:
    query = ctypes.c_uint()
    _call("glGenQueries", 1, ctypes.byref(query))
    _call("glBeginQuery", _SAMPLES_PASSED, query.value)
    _call("glEndQuery", _SAMPLES_PASSED)
    return query.value


@contextmanager
def nothing_drawn() -> Iterator[None]:
    """Drawing is made to depend on a condition that is false, so OpenGL skips it whole, vertices and all."""
    _call("glBeginConditionalRender", _count_of_no_pixels(), _QUERY_WAIT)
    try:
        yield
    finally:
        _call("glEndConditionalRender")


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


def shrink(framebuffer: int, slot: int) -> None:
    """Give an attached texture no pixels. OpenGL ignores this where the engine has made the texture immutable."""
    texture = ctypes.c_int()
    _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
    _call("glGetFramebufferAttachmentParameteriv", _FRAMEBUFFER, slot, _OBJECT_NAME, ctypes.byref(texture))
    _call("glBindTexture", _TEXTURE_2D, texture.value)
    _call("glTexImage2D", _TEXTURE_2D, 0, _STORED_AS[COLOUR], 0, 0, 0, _RGBA, _UNSIGNED_BYTE, None)


def attach_new(framebuffers: Iterable[int], slot: int, width: int, height: int) -> int:
    """Make an image to draw into, and put it in that slot of each framebuffer. `delete` it afterwards."""
    image = ctypes.c_uint()
    _call("glGenRenderbuffers", 1, ctypes.byref(image))
    _call("glBindRenderbuffer", _RENDERBUFFER, image.value)
    _call("glRenderbufferStorage", _RENDERBUFFER, _STORED_AS[slot], width, height)
    for framebuffer in framebuffers:
        _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
        _call("glFramebufferRenderbuffer", _FRAMEBUFFER, slot, _RENDERBUFFER, image.value)
    _call("glBindFramebuffer", _FRAMEBUFFER, 0)
    return image.value


def delete(image: int) -> None:
    _call("glDeleteRenderbuffers", 1, ctypes.byref(ctypes.c_uint(image)))


def read(framebuffer: int, slot: int, width: int, height: int) -> np.ndarray:
    """Four bytes for each pixel of the colours or of the labels. The bottom row comes first."""
    pixels = np.zeros((height, width), np.uint32)
    _call("glBindBuffer", _PIXEL_PACK_BUFFER, 0)
    _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
    _call("glReadBuffer", slot)
    _call("glReadPixels", 0, 0, width, height, *_READ_AS[slot], pixels.ctypes.data)
    _call("glBindFramebuffer", _FRAMEBUFFER, 0)
    return pixels
