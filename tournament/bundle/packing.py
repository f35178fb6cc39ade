"""Make a submission of an agent: what it needs of its own files and of this kit, in one folder."""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from data.storage.files import atomic_write
from data.support.errors import MachineFault, UserError
from tournament.bundle.needs import Needs, find_needs
from tournament.bundle.selection import Selector
from tournament.bundle.sources import Files, Gatherer, imports_this_kit
from tournament.course.findings import listed
from tournament.entrants.archives import MOST_BYTES
from tournament.entrants.sources import Kind, Source
from tournament.processes import jobs

_FILE_MODE = 0o100644 << 16  # an ordinary file that anyone may read, as a zip stores it


@dataclass
class Submission:
    name: str  # of its one top-level folder
    files: Files
    left_out: dict[str, str] = field(default_factory=dict)  # the reason for each

    def write(self, path: Path, made_of: Source) -> Source:
        """The same files always give the same zip, as no times are stored."""
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, content in sorted(self.files.items()):
                member = zipfile.ZipInfo(f"{self.name}/{name}")
                member.external_attr = _FILE_MODE
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return Source(made_of.name, Kind.ZIP, str(path), python=made_of.python)


def pack(source: Source, also: Sequence[str] = ()) -> Submission:
    """Files that match a pattern in `also` go in regardless."""
    if source.kind is Kind.AI:
        raise UserError("AI is part of the engine, and cannot be submitted.")
    if source.kind is Kind.SHIPPED:
        needs, gatherer = find_needs(source), Gatherer()
        gatherer.add_shipped(source, needs.data)
        return Submission(f"{needs.agent_type}_agent", gatherer.files)
    with TemporaryDirectory(prefix="stk-hockey-") as scratch:
        unpacked = Path(scratch).resolve()
        package = source.package(unpacked)
        # A package may import itself by name, so the name stays unless Python could never have imported it so.
        keeps_name = package.name.isidentifier() and package != unpacked / "submission"
        needs = find_needs(_as_folder(source, package), is_strict=keeps_name and not imports_this_kit(package))
        name = package.name if keeps_name else f"{needs.agent_type}_agent"
        return Submission(name, *_gather(package, needs, also))


def _as_folder(source: Source, package: Path) -> Source:
    return source._replace(kind=Kind.FOLDER, where=str(package))


def _gather(package: Path, needs: Needs, also: Sequence[str]) -> tuple[Files, dict[str, str]]:
    """The files, and what is left out with the reasons."""
    selector, gatherer = Selector(package, [*needs.modules, *needs.data], also), Gatherer(package)
    selection = selector.select()
    sizes = {path: file.stat().st_size for path, file in selection.taken.items()}
    if sum(sizes.values()) > MOST_BYTES:
        raise UserError(f"The submission would be over {MOST_BYTES >> 20} MB. Its largest files are {largest(sizes)}.")
    for path, file in selection.taken.items():
        if path in selector.code.reached:
            gatherer.add_code(path, file.read_bytes())
        else:  # a training script stays as it is, or it would bring in half of this kit
            gatherer.files[path] = file.read_bytes()
    gatherer.add_our_data(needs.data)
    return gatherer.files, selection.left_out


def largest(sizes: dict[PurePosixPath, int]) -> str:
    return listed([f"{path} ({sizes[path] / 2**20:.1f} MB)" for path in sorted(sizes, key=lambda path: -sizes[path])])


def as_handed_in(source: Source, archive: Path, tell: Callable[[str], None]) -> Source:
    """A folder or zip for the grader. An agent that needs this kit gets there only as a bundle, in `archive`."""
    if source.kind is Kind.MODULE:
        source = _as_folder(source, source.package(archive.parent))
    if source.kind is Kind.ZIP or (source.kind is Kind.FOLDER and not _needs_this_kit(source)):
        return source
    if source.kind is not Kind.AI:
        tell(f"{source.name} needs this kit, which the grader lacks. This is for the zip that `bundle` makes of it.")
    # In another process, because the engine keeps its first graphics for good.
    ((_, submission),) = jobs.run_jobs(pack, [source], workers=1)
    if isinstance(submission, jobs.Crash):
        raise MachineFault(f"{source.name} could not be packed: {submission.reason}")
    return submission.write(archive, source)


def _needs_this_kit(folder: Source) -> bool:
    try:
        return imports_this_kit(folder.package(Path()))
    except UserError:  # it holds no package, which the grader's way of loading will show
        return False
