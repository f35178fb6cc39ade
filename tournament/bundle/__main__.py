"""Write a submission for the course's grader, and prove that it plays without this kit."""

from __future__ import annotations

import io
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from data.storage.files import atomic_write
from data.support import commands
from data.support.errors import UserError
from tournament.bundle import proof
from tournament.bundle.sources import OUR_PACKAGES, Files, gather_package, gather_shipped
from tournament.engine.game import Controls, Game, Player
from tournament.entrants import sources
from tournament.entrants.archives import MOST_BYTES, package_files
from tournament.entrants.remote import LOAD_SECONDS, RemoteTeam
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match
from tournament.match.rules import Rules

SIZE_LIMIT = 10**7  # bytes
_STEPS = 5  # that a submission is tried for


def _too_large(sizes: dict[Any, int]) -> UserError:
    largest = ", ".join(
        f"{path} ({sizes[path] / 1e6:.1f} MB)" for path in sorted(sizes, key=lambda path: -sizes[path])[:3]
    )
    return UserError(f"The submission would be over {SIZE_LIMIT / 1e6:g} MB. Its largest files are {largest}.")


def _try_out(source: sources.Source) -> str:
    """Its type, if its first actions follow the protocol."""
    with RemoteTeam(source) as team, EngineAI() as engine:
        result = Match.between(team, engine, Rules(steps=_STEPS, graphics="fast")).play()
        if result.forfeited:
            raise UserError("\n".join(result.complaints()))
        for notice in result.complaints():
            print(notice, file=sys.stderr)
        return team.agent_type


def _gather(source: sources.Source, agent_type: str, scratch: Path, output: Path) -> tuple[str, Files]:
    if source.kind == "shipped":
        return f"{agent_type}_agent", gather_shipped(source)
    package = source.package(scratch)
    sizes = {path: path.stat().st_size for path in package_files(package)}
    if sum(sizes.values()) > MOST_BYTES:
        raise _too_large(sizes)
    # A package may import itself by name, so the name stays unless Python could never have imported it so.
    keeps_name = package.name.isidentifier() and package != scratch / "submission"
    return package.name if keeps_name else f"{agent_type}_agent", gather_package(package, output.resolve())


def _zip(name: str, files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in sorted(files.items()):
            archive.writestr(f"{name}/{path}", content)
    if buffer.tell() >= SIZE_LIMIT:
        raise _too_large({path: len(content) for path, content in files.items()})
    return buffer.getvalue()


def _sample_steps(agent_type: str) -> list[list[Any]]:
    steps = []
    with Game([Player("tux")] * 4, "fast" if agent_type == "image" else None) as game:
        for _ in range(_STEPS):
            game.step([Controls(acceleration=1)] * 4)
            now = game.snapshot()
            images = [game.image(player) for player in range(4)] if agent_type == "image" else []
            steps.append(
                [
                    (now.team_state(side), now.team_state(1 - side), now.soccer_state(), images[side::2])
                    for side in (0, 1)
                ]
            )
    return steps


def _prove(content: bytes, name: str, agent_type: str, folder: Path) -> None:
    zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    task = pickle.dumps((name, _sample_steps(agent_type), [*OUR_PACKAGES, "pystk"]))
    script = Path(proof.__file__).read_text()
    try:
        done = subprocess.run(
            [sys.executable, "-c", script], input=task, cwd=folder, capture_output=True, timeout=2 * LOAD_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UserError("The submission hangs when it runs on its own.") from None
    if done.returncode:
        raise UserError(
            f"The submission fails when it runs on its own:\n{done.stderr.decode(errors='replace')[-3000:]}".replace(
                f"{folder}/", ""
            )
        )


def main() -> None:
    parser = commands.parser("tournament.bundle", __doc__)
    parser.add_argument("agent", help="a shipped agent, an importable package, a folder or a zip")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.zip", help="the submission")
    sources.add_model_option(parser)
    options = parser.parse_args()
    (source,) = sources.find_teams([options.agent], options.model)
    if source.kind == "ai":
        raise UserError("AI is part of the engine, and cannot be submitted.")
    if options.output.suffix.lower() != ".zip" or str(options.output.resolve()) == source.where:
        raise UserError("-o must name a .zip file other than the agent's own.")
    agent_type = _try_out(source)
    with TemporaryDirectory() as scratch:
        name, files = _gather(source, agent_type, Path(scratch), options.output)
        content = _zip(name, files)
        _prove(content, name, agent_type, Path(scratch, "proof"))
    with atomic_write(options.output) as file:
        file.write(content)
    print(f"Wrote {options.output}: {name}/, {len(content) / 1e6:.2f} MB. It loads and acts on its own.")


if __name__ == "__main__":
    commands.run(main)
