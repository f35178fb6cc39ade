"""What the tables share: their sizes, and steps that are our own commands, each of which resumes."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from data.storage.files import read_json
from data.support.errors import UserError
from tournament.league.statistics import Estimate

Row = dict[str, str]
_MATCH_SEED = 2028


class Size(NamedTuple):
    graphics: str
    steps: int  # in a match
    kart_games: int
    l2_frames: int
    l2_epochs: int
    l2_games: int
    method_games: int  # against each opponent
    selfplay_samples: float  # millions
    selfplay_games: int
    selfplay_seeds: int
    group_frames: int
    pretrain_epochs: int
    pretrain_seeds: int
    labelled_frames: int
    label_epochs: int
    test_frames: int


# fmt: off
SIZES = {
    "tiny": Size(
        graphics="fast", steps=3, kart_games=2,
        l2_frames=80, l2_epochs=1, l2_games=2, method_games=2,
        selfplay_samples=0.1, selfplay_games=2, selfplay_seeds=1,
        group_frames=1200, pretrain_epochs=1, pretrain_seeds=2, labelled_frames=80, label_epochs=1, test_frames=16,
    ),
    "quick": Size(
        graphics="fast", steps=1200, kart_games=20,
        l2_frames=1200, l2_epochs=3, l2_games=2, method_games=10,
        selfplay_samples=12, selfplay_games=24, selfplay_seeds=1,
        group_frames=8000, pretrain_epochs=4, pretrain_seeds=3, labelled_frames=1400, label_epochs=6, test_frames=800,
    ),
    "full": Size(
        graphics="lit", steps=1200, kart_games=130,
        l2_frames=280_000, l2_epochs=100, l2_games=10, method_games=64,
        selfplay_samples=50, selfplay_games=128, selfplay_seeds=5,
        group_frames=50_000, pretrain_epochs=20, pretrain_seeds=5, labelled_frames=4000, label_epochs=20,
        test_frames=2000,
    ),
}
# fmt: on


class Lab(NamedTuple):
    folder: Path
    size: Size
    workers: int

    def run(self, module: str, *arguments: object, output: str) -> Path:
        """Its words go to standard error, which leaves standard output for the table."""
        command = [module, *map(str, arguments), "-o", str(self.folder / output)]
        if subprocess.run([sys.executable, "-m", *command], stdout=2).returncode:
            raise UserError(f"This step failed: python -m {' '.join(command)}")
        return self.folder / output

    def collect(self, kinds: Sequence[str], frames: int, graphics: str, output: str, seed: int = 0) -> Path:
        for kind in kinds:
            flags = ("-n", frames // len(kinds), "--graphics", graphics, "--seed", seed, "-j", self.workers)
            self.run("tournament.collect", kind, *flags, output=output)
        return self.folder / output

    def evaluate(self, frames: Path, model: Path) -> dict[str, Any]:
        report = model / f"{frames.name}.json"
        if not report.exists():
            self.run(
                "vision.evaluate", frames, "--model", model, "--json", report, output=f"{model.name}/{frames.name}"
            )
        return read_json(report)

    def play(self, team: str, opponents: Sequence[str], games: int, *flags: object) -> dict[str, dict[str, Any]]:
        """The standings of a gauntlet by name, on starts that nothing was tuned on."""
        report = self.folder / "league" / "last.json"
        rules = ("--games", games, "-f", self.size.steps, "--graphics", self.size.graphics, "--seed", _MATCH_SEED)
        options = ("--gauntlet", *rules, "-j", self.workers, "--json", report, *flags)
        self.run("tournament.league", team, *opponents, *options, output="league")
        return {row["name"]: row for row in read_json(report)["standings"]}


def _interval(stored: dict[str, float] | None) -> str:
    return f"{Estimate(**stored):.2f}" if stored else "-"


def record(standing: dict[str, Any], reverse: bool = False) -> Row:
    """A team's results, or with `reverse` those of everyone who played it."""
    order = -1 if reverse else 1
    scored, conceded = (standing["scored"], standing["conceded"])[::order]
    return {
        "Won, drawn, lost": ", ".join(str(standing[key]) for key in ("wins", "draws", "losses")[::order]),
        "Goals a match": _interval(scored),
        "Conceded": _interval(conceded),
    }


def markdown(rows: Sequence[Row]) -> str:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    lines = [headings, ["---"] * len(headings), *([row.get(heading, "") for heading in headings] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
