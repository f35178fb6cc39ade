"""Write a submission, once it has played as it would on the course's grader."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from data.storage.files import atomic_write
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from tournament.bundle.needs import TRIAL
from tournament.bundle.packing import Submission, largest, pack
from tournament.bundle.sources import KIT
from tournament.course import LARGE_ZIP_BYTES
from tournament.course.findings import Cost, listed
from tournament.course.likeness import Content, find_likenesses, holdings_of_team, holdings_of_this_kit
from tournament.course.trial import try_out
from tournament.entrants import sources


def _contents(submission: Submission) -> Iterator[str]:
    yield f"Packed in {submission.name}/:"
    for path, content in sorted(submission.files.items()):
        yield f"  {len(content):11,} bytes  {path}"
    if submission.left_out:
        yield "Left out (--include PATTERN adds a file that the agent does need):"
        yield from (f"  {name}: {reason}" for name, reason in submission.left_out.items())


def _what_is_ours(submission: Submission, zipped: sources.Source) -> Iterator[str]:
    """By content, so that a file of ours that was copied into the package counts as well."""
    holdings = {"zip": holdings_of_team(zipped), "kit": holdings_of_this_kit()}
    ours = {likeness.content: likeness.files["zip"] for likeness in find_likenesses(holdings, ["zip"])}
    code = [name for name in ours.get(Content.SOURCE, ()) if not name.startswith(f"{KIT}/")]
    if modules := sum(path.parts[0] == KIT and path.suffix == ".py" for path in submission.files):
        code.insert(0, f"{modules} modules in {KIT}/")
    if code:
        yield f"It holds code of this kit, which you did not write: {listed(code)}."
    if Content.WEIGHTS in ours:
        yield f"It holds weights of this kit, which you did not train: {listed(ours[Content.WEIGHTS])}."
    if code or ours:
        yield "The course lets teams share data but not code, so ask its staff before you hand this in."


def main() -> None:
    parser = commands.parser("tournament.bundle", __doc__)
    parser.add_argument("agent", help="a shipped agent, an importable package, a folder or a zip")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.zip", help="the submission")
    parser.add_argument(
        "--include", action="append", metavar="PATTERN", help="also pack these files of the package, as in 'maps/*.png'"
    )
    sources.add_model_option(parser)
    options = parser.parse_args()
    (source,) = sources.find_teams([options.agent], options.model)
    if options.output.suffix.lower() != ".zip":
        raise UserError("-o must name a .zip file.")
    submission = pack(source, options.include or ())
    # An earlier submission in the agent's folder may be replaced, but no file that goes into this one.
    is_earlier = any(Path(source.where, name) == options.output.resolve() for name in submission.left_out)
    check_outputs([options.output], [] if is_earlier else source.inputs())
    print(*_contents(submission), sep="\n", flush=True)
    with TemporaryDirectory(prefix="stk-hockey-") as scratch:
        zipped = submission.write(Path(scratch, "submission.zip"), source)
        content = Path(zipped.where).read_bytes()
        trial = try_out(zipped, TRIAL)
        if trial.found(Cost.FAILS, Cost.NOT_PORTABLE):
            raise UserError("\n".join(["The submission fails, so it was not written.", *map(str, trial.findings)]))
        remarks = [*_what_is_ours(submission, zipped), *map(str, trial.findings)]
    if len(content) > LARGE_ZIP_BYTES:
        sizes = {path: len(file) for path, file in submission.files.items()}
        remarks.append(f"Its largest files are {largest(sizes)}.")
    with atomic_write(options.output) as file:
        file.write(content)
    print(*remarks, f"Wrote {options.output}: {len(content) / 2**20:.2f} MB. It loads and acts on its own.", sep="\n")


if __name__ == "__main__":
    commands.run(main)
