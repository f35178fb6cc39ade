"""Unpack a zip as the course's grader does, which forgives nothing that the runner forgives."""

from __future__ import annotations

import sys
import zipfile
from pathlib import Path

from data.support import system
from data.support.errors import MachineFault
from data.support.names import printable
from tournament.course import LARGE_ZIP_BYTES
from tournament.course.findings import CannotTell, Cost, Finding, listed
from tournament.entrants.archives import MOST_BYTES, MOST_FILES
from tournament.match.result import Forfeit, Status

_REMEDY = "Make the zip with `python -m tournament.bundle`."
# The grader looks for folders with the pattern `*/`, which matches files as well before Python 3.11.
_FILES_COUNT_AS_FOLDERS = sys.version_info < (3, 11)


def unzip(archive: Path, folder: Path) -> Path:
    """The one top-level folder, unpacked in `folder`. Raises `Forfeit` where the grader gives up."""
    folder.mkdir()
    _extract(archive, folder)
    entries = sorted(folder.iterdir())
    counted = [path for path in entries if path.is_dir() or _FILES_COUNT_AS_FOLDERS]
    if len(counted) == 1 and counted[0].is_dir():
        return counted[0]
    names = [printable(path.name) for path in entries]
    raise Forfeit(
        Status.CRASHED,
        f"the zip is malformed. It must hold exactly one top-level folder, and it holds {listed(names)}. "
        f"{_likely_cause(names)}{_REMEDY}",
    )


def _extract(archive: Path, folder: Path) -> None:
    with archive.open("rb") as file:  # a file that cannot be opened is no fault of what it holds
        try:
            with zipfile.ZipFile(file) as zipped:
                members = zipped.infolist()
                if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
                    limit = f"{MOST_BYTES >> 20} MB or {MOST_FILES} files"
                    raise CannotTell(f"{archive.name} unpacks to over {limit}. {_REMEDY} That leaves datasets out.")
                zipped.extractall(folder)  # which keeps every path inside the folder
        except CannotTell:
            raise
        except Exception as error:  # damaged bytes can raise almost anything
            if system.is_out_of_resources(error):
                raise MachineFault(f"There is no room to unpack {archive.name}: {error}") from None
            cause = error.strerror if isinstance(error, OSError) else error
            raise Forfeit(Status.CRASHED, f"the zip cannot be unpacked ({cause}). {_REMEDY}") from None


def _likely_cause(names: list[str]) -> str:
    if "__MACOSX" in names:
        return "The Finder on macOS adds __MACOSX. "
    if "__init__.py" in names:
        return "Zip the folder, not the files in it. "
    if any("\\" in name for name in names):
        return "Its paths have backslashes, which only Windows takes for folders. "
    return ""


def findings_about(archive: Path, package: Path) -> list[Finding]:
    """For a zip that `unzip` has unpacked as `package`."""
    findings = []
    if strays := sorted(path.name for path in package.parent.iterdir() if path != package):
        text = f"{listed(strays)} lies beside the folder, which a grader on Python 3.10 or older calls malformed."
        findings.append(Finding(Cost.NOT_PORTABLE, f"{text} {_REMEDY}"))
    if (size := archive.stat().st_size) > LARGE_ZIP_BYTES:
        text = f"the zip is {size / 2**20:.1f} MB, and the course's kit warns above {LARGE_ZIP_BYTES >> 20} MB."
        findings.append(Finding(Cost.NOTE, f"{text} Make sure that it holds no training data."))
    return findings
