"""The system packages that the engine needs on Linux. Windows and macOS come with OpenGL."""

from __future__ import annotations

import os
import shutil
import sysconfig
from glob import glob
from pathlib import Path

from data.support.errors import UserError
from data.support.system import IS_LINUX
from tournament.setup.cache import run

_LIBRARY_FOLDERS = ("/usr/lib/*-linux-gnu", "/usr/lib64", "/usr/lib")
_LIBRARIES = {  # Debian's name for a package, and a file that shows that it is there
    "libegl-dev": "libEGL.so",
    "libgl-dev": "libGL.so",
    "libopengl-dev": "libOpenGL.so",
    "libegl-mesa0": "libEGL_*.so.0",  # any vendor's driver will do
    "libgl1-mesa-dri": "dri/swrast_dri.so",
}
_BUILD_TOOLS = ("g++", "make", "cmake")


def _has_library(pattern: str) -> bool:
    return any(glob(f"{folder}/{pattern}") for folder in _LIBRARY_FOLDERS)


def missing_packages(to_build: bool) -> list[str]:
    if not IS_LINUX:
        return []
    missing = [package for package, pattern in _LIBRARIES.items() if not _has_library(pattern)]
    if to_build:
        missing += [tool for tool in _BUILD_TOOLS if not shutil.which(tool)]
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            missing.append(f"python{sysconfig.get_python_version()}-dev")
    return missing


def provide(packages: list[str], needs_package_lists: bool) -> None:
    """As root, install what is missing. Otherwise name the one command that would."""
    if not packages and not needs_package_lists:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        raise UserError(f"Install this system's equivalents of these Debian packages, then try again: {names}")
    if os.geteuid() != 0:
        command = "sudo apt-get update" + (f" && sudo apt-get install -y {names}" if packages else "")
        raise UserError(f"The engine needs more from the system. Run this, then try again:\n  {command}")
    print("system:", f"installing {names}" if packages else "fetching the package lists", flush=True)
    remedy = "Check that apt can reach its mirrors."
    run(["apt-get", "update"], Path("/"), remedy)
    install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends"]
    run([*install, *packages], Path("/"), remedy)
