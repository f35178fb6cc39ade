"""The little that we ask of EGL and OpenGL directly."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from data.support.errors import UserError

_REMEDY = "Run `sudo apt-get install libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri`."
_EGL_EXTENSIONS = 0x3055
COLOUR, LABEL, DEPTH, STENCIL = 0x8CE0, 0x8CE3, 0x8D00, 0x8D20  # a framebuffer's slots
RGBA16, DEPTH32F = (0x805B, 0x1908), (0x8CAC, 0x1902)  # how a texture is stored, and its channels
_ALL_SLOTS = (*range(COLOUR, LABEL + 1), DEPTH, STENCIL)
_FRAMEBUFFER, _OBJECT_NAME, _TEXTURE_2D, _FLOAT = 0x8D40, 0x8CD1, 0x0DE1, 0x1406
_RASTERIZER_DISCARD = 0x8C89
_MOST_NAMES = 1024  # of one game's framebuffers; 14 cameras take about 600


@cache
def load_egl() -> ctypes.CDLL:
    try:
        ctypes.CDLL("libOpenGL.so.0")
        return ctypes.CDLL("libEGL.so")
    except OSError as error:
        raise UserError(f"The engine needs EGL and OpenGL, even without graphics ({error}). {_REMEDY}") from None


@cache
def _function(name: str, result: Any, *arguments: Any) -> Any:
    lookup = load_egl().eglGetProcAddress
    lookup.restype = ctypes.c_void_p
    address = lookup(name.encode())
    if not address:
        raise UserError(f"No EGL driver offers {name}. {_REMEDY}")
    return ctypes.CFUNCTYPE(result, *arguments)(address)


@cache
def is_software_renderer() -> bool:
    """Whether the first EGL device, which the engine uses, draws on the CPU. Raises if there is none."""
    device, count = ctypes.c_void_p(), ctypes.c_int()
    list_devices = _function("eglQueryDevicesEXT", ctypes.c_uint, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
    if not list_devices(1, ctypes.byref(device), ctypes.byref(count)) or not count.value:
        raise UserError(f"EGL finds no device to draw with. {_REMEDY}")
    describe = _function("eglQueryDeviceStringEXT", ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int)
    return b"EGL_MESA_device_software" in (describe(device, _EGL_EXTENSIONS) or b"")


@contextmanager
def nothing_drawn() -> Iterator[None]:
    _call("glEnable", _RASTERIZER_DISCARD)
    try:
        yield
    finally:
        _call("glDisable", _RASTERIZER_DISCARD)


def free_name() -> int:
    name = ctypes.c_uint()
    _call("glGenFramebuffers", 1, ctypes.byref(name))
    _call("glDeleteFramebuffers", 1, ctypes.byref(name))
    return name.value


def framebuffers() -> set[int]:
    """The recent ones. Some drivers never reuse a name, so names grow from game to game."""
    newest = free_name()
    exists = _function("glIsFramebuffer", ctypes.c_bool, ctypes.c_uint)
    return {name for name in range(max(1, newest - _MOST_NAMES), newest + _MOST_NAMES) if exists(name)}


def _call(name: str, *arguments: Any) -> None:
    _function(name, None, *[ctypes.c_void_p] * len(arguments))(*arguments)


def detach(framebuffers: Iterable[int], slots: Sequence[int] = _ALL_SLOTS) -> None:
    """OpenGL skips all drawing into a framebuffer that has no images left."""
    for framebuffer in framebuffers:
        _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
        for slot in slots:
            _call("glFramebufferTexture", _FRAMEBUFFER, slot, 0, 0)
    _call("glBindFramebuffer", _FRAMEBUFFER, 0)


def reallocate(framebuffer: int, slot: int, formats: tuple[int, int], width: int, height: int) -> None:
    """Give an attached texture another format and size. OpenGL ignores this where the engine has made it immutable."""
    texture, (stored_as, channels) = ctypes.c_int(), formats
    _call("glBindFramebuffer", _FRAMEBUFFER, framebuffer)
    _call("glGetFramebufferAttachmentParameteriv", _FRAMEBUFFER, slot, _OBJECT_NAME, ctypes.byref(texture))
    _call("glBindTexture", _TEXTURE_2D, texture.value)
    _call("glTexImage2D", _TEXTURE_2D, 0, stored_as, width, height, 0, channels, _FLOAT, None)
