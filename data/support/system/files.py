"""What each system says about files."""

from __future__ import annotations

import errno
import os
from pathlib import Path

from data.support.system.platform import IS_WINDOWS

_SHORTAGES = ("ENOSPC", "EDQUOT", "EFBIG", "EMFILE", "ENFILE", "ENOMEM", "EIO")


def is_out_of_resources(error: BaseException) -> bool:
    """Whether the disk, the memory or the supply of open files failed, whoever happened to be asking."""
    if not isinstance(error, OSError):
        return False
    return errno.errorcode.get(error.errno or 0) in _SHORTAGES or "No usable temporary directory" in str(error)


def is_device_file(path: str) -> bool:
    """Such a file tells of the machine at this moment, and is different each time."""
    return path.startswith(("/proc/", "/sys/", "/dev/", "\\\\.\\")) and not path.startswith("/dev/shm/")


def change_signature(path: str) -> tuple[int, int, int] | None:
    """When the file last changed in ns, its size and its number on the disk. It is None if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    # A program can set the modification time as it likes. The change time is better, but Windows has none.
    return status.st_mtime_ns if IS_WINDOWS else status.st_ctime_ns, status.st_size, status.st_ino


def python_in(environment: Path) -> Path | None:
    """The interpreter of a virtual or conda environment. `environment` may also be the interpreter itself."""
    places = ("Scripts/python.exe", "python.exe", "") if IS_WINDOWS else ("bin/python", "")
    return next((environment / place for place in places if (environment / place).is_file()), None)


def library_folders_in(environment: Path) -> list[Path]:
    return sorted(environment.glob("Lib/site-packages" if IS_WINDOWS else "lib/python3*/site-packages"))
