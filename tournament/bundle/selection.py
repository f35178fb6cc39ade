"""Which of a package's own files go into its submission, and why the others stay out."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from shutil import which
from tempfile import TemporaryDirectory

from data.support.errors import UserError
from tournament.bundle.secrets import is_secret
from tournament.course.code import PackageCode

_NEVER_MENTIONED = ("__pycache__", "__MACOSX", ".DS_Store", ".git")
_WORK_FOLDERS = ("runs", "wandb", "logs", "lightning_logs", "mlruns", "node_modules", "site-packages", "venv")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".whl")
_DATA = (".png", ".jpg", ".jpeg", ".gif", ".mp4", ".avi", ".csv", ".log", ".ipynb")
_DOCUMENTS = (".md", ".rst", ".txt")
_DOCUMENT_NAMES = ("readme", "license", "licence", "copying", "requirements")
_DATASET_FILES = 20  # of one type in one folder, other than code
_SECRET, _LEAVES = "it looks like a secret", "it is a link that leaves the package"


@dataclass
class Selection:
    taken: dict[PurePosixPath, Path] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason for each; a folder's name ends in a slash


class Selector:
    """`used` is every file that the agent opened or imported in a trial. `also` holds patterns that the user gave."""

    def __init__(self, package: Path, used: Collection[Path], also: Sequence[str] = ()) -> None:
        self._package, self._also = package, also
        self._used = {PurePosixPath(path.relative_to(package)) for path in used if path.is_relative_to(package)}
        self._used_folders = {folder for path in self._used for folder in path.parents}
        self._ignored = _ignored_by_git(package)
        self.code = PackageCode(package, self._used)

    def select(self) -> Selection:
        selection = Selection()
        for path, reason in self._walk(PurePosixPath(), None):
            if reason is None:
                selection.taken[path] = self._package / path
            else:
                selection.left_out[f"{path}/" if (self._package / path).is_dir() else str(path)] = reason
        return selection

    def _walk(self, folder: PurePosixPath, doubt: str | None) -> Iterator[tuple[PurePosixPath, str | None]]:
        """Each entry with the reason to leave it out, if any. `doubt` speaks against all of this folder."""
        for entry in sorted((self._package / folder).iterdir()):
            path = folder / entry.name
            if entry.name in _NEVER_MENTIONED:
                continue
            if barred := self._barred(entry):
                if path in self._used or path in self._used_folders:
                    remedy = "Copy it in." if barred == _LEAVES else "Do without it, or rename it if it is none."
                    raise UserError(f"The agent needs {self._package.name}/{path}, but {barred}. {remedy}")
                yield path, barred
            elif not entry.is_dir():
                yield path, self._reason_against_file(path, doubt)
            elif (folder_doubt := doubt or self._doubt(path)) and not self._needs_something_in(path):
                yield path, folder_doubt
            else:
                yield from self._walk(path, folder_doubt)

    def _barred(self, entry: Path) -> str | None:
        """What stays out even if the agent needs it."""
        if not entry.exists():
            return "it is a broken link"
        if not entry.resolve().is_relative_to(self._package.resolve()):
            return _LEAVES
        if entry.is_dir():
            is_loop = any(parent.resolve() == entry.resolve() for parent in entry.parents)
            return "it is a link that leads in a circle" if is_loop else None
        if not entry.is_file():
            return "it is not an ordinary file"
        return _SECRET if is_secret(entry) else None

    def _doubt(self, path: PurePosixPath) -> str | None:
        """What stays out unless the agent needs it."""
        entry = self._package / path
        if path.name.startswith("."):
            return "it is hidden"
        if path in self._ignored or PurePosixPath() in self._ignored:
            return "git ignores it"
        if not entry.is_dir():
            suffix = path.suffix.lower()
            return "it is an archive" if suffix in _ARCHIVES else "it is data" if suffix in _DATA else None
        if path.name in _WORK_FOLDERS or (entry / "pyvenv.cfg").exists() or (entry / "conda-meta").exists():
            return "it holds logs or an environment"
        suffixes = [child.suffix for child in entry.iterdir() if child.suffix != ".py"]
        return "it is a dataset" if any(suffixes.count(one) >= _DATASET_FILES for one in set(suffixes)) else None

    def _reason_against_file(self, path: PurePosixPath, doubt: str | None) -> str | None:
        if path in self._used or path in self.code.reached or self._is_asked_for(path):
            return None
        # A short trial misses a file that is opened late in a match, so what the code may name goes in as well.
        if doubt := doubt or self._doubt(path):
            return None if self.code.names(path) else doubt
        is_document = path.stem.lower() in _DOCUMENT_NAMES and path.suffix in ("", *_DOCUMENTS)
        if path.suffix == ".py" or is_document or self.code.may_name(path):
            return None
        return "the agent neither opens nor names it"

    def _is_asked_for(self, path: PurePosixPath) -> bool:
        return any(fnmatch(str(part), pattern.rstrip("/")) for part in (path, *path.parents) for pattern in self._also)

    def _needs_something_in(self, folder: PurePosixPath) -> bool:
        if folder in self._used_folders or any(folder in path.parents for path in self.code.reached):
            return True
        files = (PurePosixPath(file.relative_to(self._package)) for file in (self._package / folder).rglob("*"))
        return any(self.code.names(file) or self._is_asked_for(file) for file in files)


def _ignored_by_git(package: Path) -> set[PurePosixPath]:
    """A package outside any repository is still judged by its own `.gitignore`."""
    if not which("git"):
        return set()

    def git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(["git", *arguments], cwd=package, capture_output=True)

    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    done = git(*listing)
    if done.returncode:
        with TemporaryDirectory() as empty:
            git("init", "--bare", empty)
            done = git(f"--git-dir={empty}", "--work-tree=.", *listing)
    return {PurePosixPath(os.fsdecode(name)) for name in done.stdout.split(b"\0") if name}
