"""The system packages that the engine needs."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
from glob import glob
from pathlib import Path

from data.support.errors import UserError
from tournament.setup.cache import run

_LIBRARIES = {
    "libegl-dev": "libEGL.so",
    "libgl-dev": "libGL.so",
    "libopengl-dev": "libOpenGL.so",
    "libegl-mesa0": "libEGL_*.so.0",  # any vendor's driver will do
    "libgl1-mesa-dri": "dri/swrast_dri.so",
}


def _has_library(pattern: str) -> bool:
    return any(glob(f"{folder}/{pattern}") for folder in ("/usr/lib/*-linux-gnu", "/usr/lib64", "/usr/lib"))


def missing_packages(to_build: bool) -> list[str]:
    missing = [package for package, pattern in _LIBRARIES.items() if not _has_library(pattern)]
    if to_build:
        missing += [tool for tool in ("g++", "make", "cmake") if not shutil.which(tool)]
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            missing.append("python{}.{}-dev".format(*sys.version_info))
    return missing


def provide(packages: list[str], needs_package_lists: bool) -> None:
    """As root, install what is missing. Otherwise name the one command that would."""
    has_apt = shutil.which("apt-get") is not None
    if has_apt and needs_package_lists:
        needs_package_lists = not subprocess.run(["apt-cache", "show", "supertuxkart-data"], capture_output=True).stdout
    if not packages and not (has_apt and needs_package_lists):
        return
    if not has_apt:
        raise UserError(
            f"Install this system's equivalents of these Debian packages, then try again: {' '.join(packages)}"
        )
    if os.geteuid():
        install = f" && sudo apt-get install -y {' '.join(packages)}" if packages else ""
        raise UserError(
            f"The engine needs more from the system. Run this, then try again:\n  sudo apt-get update{install}"
        )
    print("system:", f"installing {' '.join(packages)}" if packages else "fetching the package lists", flush=True)
    remedy = "Check that apt can reach its mirrors."
    run(["apt-get", "update"], Path("/"), remedy)
    run(
        ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends", *packages],
        Path("/"),
        remedy,
    )
