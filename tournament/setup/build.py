"""Provide the `pystk` extension module: the published wheel, or a build of the published source."""

from __future__ import annotations

import hashlib
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from data.support.errors import UserError
from data.support.system import IS_LINUX, cores
from tournament.setup.cache import cached, discard, run

VERSION = "1.1.2"
ENTRY = f"pystk-{VERSION}-{sysconfig.get_config_var('EXT_SUFFIX').split('.')[1]}"  # it names the Python and the CPU
_DOWNLOAD = f"download-{ENTRY}"
REQUIREMENT = f"PySuperTuxKart=={VERSION}"
SOURCE_SHA256 = "5cb95ef2a62f69fd95893a7a2eda032f4400faae6fd602d37ddcd36d0a1dfbde"
PIP = [sys.executable, "-m", "pip"]
PIP_REMEDY = "Check that pip can reach its package index."

_FLAGS = "-O1 -DNDEBUG -w -fvisibility=hidden"  # hidden symbols are called directly, and can be inlined
# Parsing these once, not in each of 200 files, is most of the saving over the published build.
_PRECOMPILED_HEADERS = """
target_precompile_headers(stk PRIVATE <algorithm> <functional> <map> <memory> <sstream> <string> <unordered_map>
    <vector> <irrlicht.h> <btBulletDynamicsCommon.h>)
foreach(physics bulletdynamics bulletcollision bulletmath)
    target_compile_options(${physics} PRIVATE -O2)
endforeach()
"""


def has_wheel() -> bool:
    """The published wheels stop at Python 3.10, and on Linux they are for x86-64 only."""
    return sys.version_info[:2] == (3, 10) and (not IS_LINUX or platform.machine() == "x86_64")


def check_possible() -> None:
    if not has_wheel() and not IS_LINUX:
        raise UserError(
            "On Windows and macOS the engine needs Python 3.10. Make an environment with "
            "`uv venv --python 3.10` or `conda create -n hockey python=3.10`, and install the kit there."
        )
    if find_spec("pip") is None:
        raise UserError("Set-up fetches the engine with pip. Run `uv pip install pip`, then try again.")


def download() -> Path:
    """The published wheel if there is one, or else the published source."""

    def fetch(output: Path, scratch: Path) -> None:
        print(f"engine: downloading the {'wheel' if has_wheel() else 'source'}", flush=True)
        kind = ["--only-binary=:all:"] if has_wheel() else ["--no-binary=:all:", "--no-build-isolation"]
        # Its one dependency is a data package that downloads from a server which is often unreachable.
        run([*PIP, "download", "--no-deps", *kind, REQUIREMENT], output, PIP_REMEDY)
        for archive in output.glob("*.tar.gz"):
            if hashlib.sha256(archive.read_bytes()).hexdigest() != SOURCE_SHA256:
                raise UserError(f"{archive.name} is not the published source: its checksum differs. {PIP_REMEDY}")

    return next(cached(_DOWNLOAD, fetch).iterdir())


def engine_folder() -> Path:
    """The cache folder that holds `pystk` for this Python."""
    folder = cached(ENTRY, _unpack_wheel if has_wheel() else _build)
    discard(_DOWNLOAD)
    return folder


def _unpack_wheel(output: Path, scratch: Path) -> None:
    shutil.unpack_archive(download(), output, "zip")


def _build(output: Path, scratch: Path) -> None:
    import pybind11  # only a build needs it

    run(["tar", "xf", download()], scratch, "Check the free disk space.")
    source = scratch / f"PySuperTuxKart-{VERSION}"
    recipe = source / "CMakeLists.txt"
    text = recipe.read_text()
    # The bundled pybind11 predates Python 3.11.
    text = text.replace('add_subdirectory("${PROJECT_SOURCE_DIR}/lib/pybind11")', "find_package(pybind11 REQUIRED)")
    text = text.replace('include_directories("${PYBIND11_INCLUDE_DIR}")', "")
    recipe.write_text(text + _PRECOMPILED_HEADERS)
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_FLAGS_RELEASE": _FLAGS,
        "CMAKE_CXX_FLAGS_RELEASE": f"{_FLAGS} -include cstdint",
        "CMAKE_INTERPROCEDURAL_OPTIMIZATION": "OFF",
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
        "PYSTK_VERSION": VERSION,
        "PYTHON_EXECUTABLE": sys.executable,
        "pybind11_DIR": pybind11.get_cmake_dir(),
    }
    configure = ["cmake", "-S", str(source), "-B", "build", *(f"-D{key}={value}" for key, value in settings.items())]
    run(configure, scratch, "The engine needs g++, cmake, Python's headers and the OpenGL and EGL headers.")
    _compile(scratch)
    for module in source.glob("pystk*.so"):
        shutil.move(module, output)


def _compile(scratch: Path) -> None:
    command = ["cmake", "--build", "build", "--target", "pystk", "-j", str(cores())]
    lines: list[str] = []
    shown = -1
    with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as build:
        for line in build.stdout or ():
            lines.append(line)
            percent = re.match(r"\[ *(\d+)%\]", line)
            if percent and int(percent[1]) // 10 > shown:
                shown = int(percent[1]) // 10
                print(f"engine: compiling, {percent[1]}%", flush=True)
    if build.returncode:
        raise UserError("The engine did not compile:\n" + "".join(lines[-30:]))
