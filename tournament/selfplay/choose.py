"""Choose among a run's checkpoints by a private league on the real engine. The winner becomes RUN/best.npz."""

from __future__ import annotations

from pathlib import Path

from agents.driver.policy import KIND
from agents.scripted.styles import STYLES
from data.storage.files import atomic_write
from data.storage.weights import load_weights
from data.support import commands
from data.support.errors import UserError
from tournament.entrants.sources import find_team
from tournament.league.competition import play_pairings
from tournament.league.organiser import Venue
from tournament.league.outputs import write_reports
from tournament.league.standings import Standing
from tournament.league.terminal import print_table
from tournament.processes import jobs

_SEED = 7000  # reported figures use other starts
_RATE_WEIGHT = 0.1
_TEAMS = {"truth": "state_agent", "camera": "our_agent_simulated"}


def _merit(row: Standing) -> float:
    """Goal difference a match, with the scoring rate to part the many that nearly always win 3:0."""
    if not (row.scored and row.conceded and row.scored_per_1200):
        raise UserError(f"Every match of {row.name} was forfeited, so there is nothing to choose by.")
    return row.scored.value - row.conceded.value + _RATE_WEIGHT * row.scored_per_1200.value


def main() -> None:
    parser = commands.parser("tournament.selfplay.choose", __doc__)
    parser.add_argument("run", type=Path, metavar="RUN", help="a folder from `tournament.selfplay`")
    parser.add_argument(
        "--last", type=commands.COUNT, default=3, metavar="N", help="how many of the latest checkpoints enter"
    )
    parser.add_argument("--games", type=commands.COUNT, default=10, metavar="N", help="matches against each opponent")
    parser.add_argument(
        "--opponents",
        nargs="+",
        default=["AI", *(f"{style}_agent" for style in STYLES)],
        metavar="TEAM",
        help="whom each checkpoint plays",
    )
    jobs.add_options(parser)
    options = parser.parse_args()
    paths = sorted(options.run.glob("candidates/*.npz"))[-options.last :]
    if not paths:
        raise UserError(
            f"{options.run} has no checkpoints. Train with `python -m tournament.selfplay -o {options.run}`."
        )
    entrants = [
        find_team(f"{_TEAMS[load_weights(path, KIND)[0]['sight']]}:{path}")._replace(name=path.name) for path in paths
    ]
    pairings = [(entrant, find_team(opponent)) for entrant in entrants for opponent in options.opponents]
    venue = Venue(options.run / "league", options.parallel, options.ray, progress=commands.progress)
    league = play_pairings(pairings, -(-options.games // 2), _SEED, venue)
    write_reports(league, venue.folder)
    rows = [league.standing(entrant.name) for entrant in entrants]
    print_table(rows)
    best = max(rows, key=_merit)
    with atomic_write(options.run / "best.npz") as file:
        file.write((options.run / "candidates" / best.name).read_bytes())
    print(f"Chose {best.name}, and copied it to {options.run / 'best.npz'}.")


if __name__ == "__main__":
    commands.run(main)
