"""Choose among a run's checkpoints by a private league on the real engine. The winner becomes RUN/best.npz."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from agents.driver.policy import KIND
from agents.scripted.styles import STYLES
from data.storage.files import atomic_write
from data.storage.weights import load_weights
from data.support import commands
from data.support.errors import UserError
from tournament.entrants.sources import Source, find_team
from tournament.league.competition import play_pairings
from tournament.league.organiser import Venue
from tournament.league.outputs import write_reports
from tournament.league.standings import Standing
from tournament.league.terminal import print_table
from tournament.processes import jobs

_SEED = 7000  # reported figures use other starts
_RATE_WEIGHT = 0.1
SPARRING_PARTNERS = ("AI", *(f"{style}_agent" for style in STYLES))
_TEAMS = {"truth": "state_agent", "camera": "our_agent_simulated"}


def _merit(row: Standing) -> float:
    """Goal difference a match, with the scoring rate to part the many that nearly always win 3:0."""
    if not (row.scored and row.conceded and row.scored_per_1200):
        raise UserError(f"Every match of {row.name} was forfeited, so there is nothing to choose by.")
    return row.scored.value - row.conceded.value + _RATE_WEIGHT * row.scored_per_1200.value


def best_of(entrants: Sequence[Source], opponents: Sequence[Source], games: int, venue: Venue) -> Source:
    """Each entrant plays that many matches against each opponent, and the table is printed."""
    pairings = [(entrant, opponent) for entrant in entrants for opponent in opponents]
    league = play_pairings(pairings, -(-games // 2), _SEED, venue)
    write_reports(league, venue.folder)
    print_table([league.standing(entrant.name) for entrant in entrants])
    return max(entrants, key=lambda entrant: _merit(league.standing(entrant.name)))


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
        default=list(SPARRING_PARTNERS),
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
    venue = Venue(options.run / "league", options.parallel, options.ray, progress=commands.progress)
    best = best_of(entrants, [*map(find_team, options.opponents)], options.games, venue)
    with atomic_write(options.run / "best.npz") as file:
        file.write((options.run / "candidates" / best.name).read_bytes())
    print(f"Chose {best.name}, and copied it to {options.run / 'best.npz'}.")


if __name__ == "__main__":
    commands.run(main)
