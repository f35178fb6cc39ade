"""The little that we ask of EGL and OpenGL directly."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from data.errors import UserError

_REMEDY = "Run `sudo apt-get install libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri`."
_EGL_EXTENSIONS = 0x3055
_FRAMEBUFFER, _COLOR_ATTACHMENT, _DEPTH_STENCIL_ATTACHMENT = 0x8D40, 0x8CE0, 0x821A
_RASTERIZER_DISCARD = 0x8C89
_NAME_LIMIT = 4096  # above any framebuffer name in use; 14 cameras take about 600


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
    _function("glEnable", None, ctypes.c_uint)(_RASTERIZER_DISCARD)
    try:
        yield
    finally:
        _function("glDisable", None, ctypes.c_uint)(_RASTERIZER_DISCARD)


def framebuffers() -> set[int]:
    exists = _function("glIsFramebuffer", ctypes.c_bool, ctypes.c_uint)
    return {name for name in range(1, _NAME_LIMIT) if exists(name)}


def blank_framebuffers(names: Iterable[int]) -> None:
    """Detach their images. OpenGL then skips all drawing into them."""
    bind = _function("glBindFramebuffer", None, ctypes.c_uint, ctypes.c_uint)
    attach = _function("glFramebufferTexture", None, ctypes.c_uint, ctypes.c_uint, ctypes.c_uint, ctypes.c_int)
    for name in names:
        bind(_FRAMEBUFFER, name)
        for slot in (*range(_COLOR_ATTACHMENT, _COLOR_ATTACHMENT + 4), _DEPTH_STENCIL_ATTACHMENT):
            attach(_FRAMEBUFFER, slot, 0, 0)
    bind(_FRAMEBUFFER, 0)
