"""What the game engine needs from the system: OpenGL, the C library, and the places where the game is installed."""

from __future__ import annotations

import ctypes
import os
from functools import cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from data.support.errors import UserError
from data.support.system.platform import IS_LINUX, IS_MACOS, IS_WINDOWS

_REMEDY = "Run `sudo apt-get install libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri`."
_EGL_EXTENSIONS = 0x3055
_MOST_EGL_DEVICES = 64
_GAME_FOLDERS = (
    "/usr/share/games/supertuxkart/data",
    "/usr/share/supertuxkart/data",
    "/usr/local/share/supertuxkart/data",
    "/var/lib/flatpak/app/net.supertuxkart.SuperTuxKart/current/active/files/share/supertuxkart/data",
    "/Applications/[Ss]uper[Tt]ux[Kk]art*.app/Contents/Resources/data",
    "~/Applications/[Ss]uper[Tt]ux[Kk]art*.app/Contents/Resources/data",
    "$ProgramFiles/SuperTuxKart*/data",
    "~/Downloads/SuperTuxKart-1.4*/data",
)


class Region(NamedTuple):
    address: int
    size: int  # bytes


def installed_game_folders() -> list[Path]:
    """The data folders of the copies of SuperTuxKart that are in their usual places, on any system."""
    patterns = (os.path.expandvars(os.path.expanduser(pattern)) for pattern in _GAME_FOLDERS)
    return [Path(folder) for pattern in patterns for folder in sorted(glob(pattern))]


def c_library() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase" if IS_WINDOWS else None)


def writable_memory_of(library: str) -> list[Region]:
    """Where a loaded library keeps its initialised variables. macOS does not tell."""
    if IS_MACOS:
        return []
    import psutil

    return [
        Region(int(region.addr.partition("-")[0], 16), region.size if IS_LINUX else region.rss)
        for region in psutil.Process().memory_maps(grouped=False)
        if "w" in region.perms and os.path.basename(region.path) == os.path.basename(library)
    ]


@cache
def load_opengl() -> ctypes.CDLL:
    if IS_WINDOWS:
        return ctypes.CDLL("opengl32")
    if IS_MACOS:
        return ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
    try:
        ctypes.CDLL("libOpenGL.so.0")
        return ctypes.CDLL("libEGL.so")
    except OSError as error:
        raise UserError(f"The engine needs EGL and OpenGL, even without graphics ({error}). {_REMEDY}") from None


def opengl_address(function: str) -> int:
    """On Windows, most functions are known only once the engine has started."""
    library = load_opengl()
    if hasattr(library, function):
        address = ctypes.cast(getattr(library, function), ctypes.c_void_p).value
    else:
        look_up = library.wglGetProcAddress if IS_WINDOWS else library.eglGetProcAddress
        look_up.restype = ctypes.c_void_p
        address = look_up(function.encode())
    if not address:
        raise UserError(f"The graphics driver lacks {function}. {_REMEDY if IS_LINUX else 'Update it.'}")
    return address


@cache
def is_software_renderer() -> bool:
    """Whether the engine will draw on the CPU. On Linux this raises if it would find nothing to draw with."""
    if not IS_LINUX:
        return False  # their desktops need a GPU
    devices = _egl_devices()
    chosen = os.environ.get("EGL_DEVICE", "0")  # the engine's own way to pick a GPU
    if not (chosen.isdecimal() and int(chosen) < len(devices)):
        raise UserError(f"EGL_DEVICE is {chosen!r}, but this machine's devices are numbered 0 to {len(devices) - 1}.")
    return b"EGL_MESA_device_software" in devices[int(chosen)]


def _egl_devices() -> list[bytes]:
    """Each device's list of extensions."""
    handles, count = (ctypes.c_void_p * _MOST_EGL_DEVICES)(), ctypes.c_int()
    query = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
    if not query(opengl_address("eglQueryDevicesEXT"))(len(handles), handles, ctypes.byref(count)) or not count.value:
        raise UserError(f"EGL finds no device to draw with. {_REMEDY}")
    describe = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int)(
        opengl_address("eglQueryDeviceStringEXT")
    )
    return [describe(handle, _EGL_EXTENSIONS) or b"" for handle in handles[: count.value]]
