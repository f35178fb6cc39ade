"""Unpack other people's zips, and find the agent inside."""

from __future__ import annotations

import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from data.support.errors import UserError

MOST_BYTES, MOST_FILES = 500 * 2**20, 10_000  # unpacked; the course warns above 10 MB
_DEEPEST = 4  # enclosing folders


def is_litter(name: str) -> bool:
    return name in ("__MACOSX", "__pycache__") or name.startswith(".")


def unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as source:
            members = source.infolist()
            # zipfile stops each member at its declared size, so these totals can be trusted.
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
                raise UserError(
                    f"{archive} is refused: it unpacks to over {MOST_BYTES >> 20} MB or {MOST_FILES} files."
                )
            for member in members:
                path = PureWindowsPath(member.filename)  # which splits at both kinds of slash
                if path.anchor or ".." in path.parts:
                    raise UserError(f"{archive} is refused: {member.filename!r} would land outside its folder.")
            for member in members:
                member.filename = member.filename.replace("\\", "/")
                source.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        size = archive.stat().st_size
        raise UserError(f"{archive} ({size:,} bytes) is cut off, damaged or not a zip at all: {error}") from None


def unpack_submission(archive: Path, folder: Path) -> None:
    """People zip their zip, so one that holds no code and one zip is unpacked once more."""
    unpack(archive, folder)
    files = package_files(folder)
    inner = [path for path in files if path.suffix.lower() == ".zip"]
    if len(inner) == 1 and not any(path.suffix == ".py" for path in files):
        try:
            unpack(inner[0], folder)
        except UserError as error:
            raise UserError(str(error).replace(str(folder), str(archive))) from None


def find_package(folder: Path, shown_as: object) -> Path:
    """The outermost package in or under `folder`."""
    level = [folder]
    for _ in range(_DEEPEST + 1):
        packages = [path for path in level if (path / "__init__.py").is_file()]
        if len(packages) > 1:
            packages = [path for path in packages if b"Team" in (path / "__init__.py").read_bytes()] or packages
        if len(packages) == 1:
            return packages[0]
        if packages:
            raise UserError(f"{shown_as} holds several agents ({', '.join(path.name for path in packages)}). Keep one.")
        level = sorted(
            child for path in level for child in path.iterdir() if child.is_dir() and not is_litter(child.name)
        )
    raise UserError(f"{shown_as} holds no agent: no folder in it has an __init__.py, which must expose `Team`.")


def package_files(package: Path) -> list[Path]:
    files = (path for path in package.rglob("*") if path.is_file())
    return sorted(path for path in files if not any(map(is_litter, path.relative_to(package).parts)))
