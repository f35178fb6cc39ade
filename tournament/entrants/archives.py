"""Unpack other people's zips, and find the agent inside."""

from __future__ import annotations

import lzma
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from data.support import system
from data.support.errors import MachineFault, UserError
from data.support.names import printable
from tournament.entrants.reading import defines_a_team, is_litter, package_files

MOST_BYTES, MOST_FILES = 500 * 2**20, 10_000  # unpacked; the course warns above 10 MB
DEEPEST = 10  # enclosing folders
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)


def _usual_name(member: zipfile.ZipInfo) -> str:
    """As code would spell it. Info-ZIP stores UTF-8 without saying so, and macOS splits accents from letters."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _check_members(members: list[zipfile.ZipInfo], shown_as: str) -> None:
    if not members:
        raise UserError(f"{shown_as} is an empty zip.")
    # zipfile stops each member at its declared size, so these totals can be trusted.
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
        raise UserError(f"{shown_as} is refused: it unpacks to over {MOST_BYTES >> 20} MB or {MOST_FILES} files.")
    for member in members:
        path = PureWindowsPath(member.filename)  # which knows drives' letters too
        if path.anchor or ".." in path.parts:
            raise UserError(f"{shown_as} is refused: {member.filename!r} would land outside its folder.")
        if member.flag_bits & 1:
            raise UserError(f"{shown_as} needs a password. Zip it again without one.")


def unpack(archive: Path, folder: Path) -> None:
    shown_as = printable(archive.name)
    try:
        with zipfile.ZipFile(archive) as source:
            members = source.infolist()
            for member in members:
                member.filename = _usual_name(member)
            _check_members(members, shown_as)
            for member in members:
                source.extract(member, folder)
    except _DAMAGE as error:
        if system.is_out_of_resources(error):
            raise MachineFault(f"the machine could not unpack {shown_as}: {_reason(error)}") from None
        if not archive.is_file() or isinstance(error, PermissionError):
            raise UserError(f"{shown_as} cannot be opened: {_reason(error)}.") from None
        size = archive.stat().st_size
        raise UserError(
            f"{shown_as} ({size:,} bytes) is cut off, damaged or not a zip at all: {_reason(error)}"
        ) from None


def _reason(error: Exception) -> str:
    """Without the temporary path that the system's errors name."""
    return getattr(error, "strerror", None) or str(error)


def unpack_submission(archive: Path, folder: Path) -> None:
    """People zip their zip, so one that holds no code and one zip is unpacked once more."""
    unpack(archive, folder)
    files = package_files(folder)
    inner = [path for path in files if path.suffix.lower() == ".zip"]
    if len(inner) == 1 and not any(path.suffix == ".py" for path in files):
        try:
            unpack(inner[0], folder)
        except UserError as error:
            raise UserError(f"In {printable(archive.name)}, {error}") from None


def find_package(folder: Path, shown_as: object) -> Path:
    """The outermost package in or under `folder`. One that has a team is preferred to the helpers beside it."""
    level, helpers = [folder], list[Path]()
    for _ in range(DEEPEST + 1):
        packages = [path for path in level if (path / "__init__.py").is_file()]
        teams = [path for path in packages if defines_a_team(path / "__init__.py")]
        if teams or packages == [folder]:
            return _the_only(teams or packages, shown_as)
        helpers = helpers or packages
        level = sorted(
            child
            for path in level
            if path not in packages
            for child in path.iterdir()
            if child.is_dir() and not is_litter(child.name) and not (child / "pyvenv.cfg").exists()
        )
    if helpers:
        return _the_only(helpers, shown_as)
    if level:
        raise UserError(f"{shown_as} holds no agent within {DEEPEST} folders of its top. Move the agent's folder up.")
    raise UserError(f"{shown_as} holds no agent: no folder in it has an __init__.py, which must expose `Team`.")


def _the_only(packages: list[Path], shown_as: object) -> Path:
    if len(packages) > 1:
        names = ", ".join(printable(path.name) for path in packages)
        raise UserError(f"{shown_as} holds several agents ({names}). Keep one.")
    return packages[0]
