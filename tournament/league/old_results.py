"""Report the league or grading results that release 0.1.0 saved in a folder. They come from a different rink."""

from __future__ import annotations

from pathlib import Path

from data.support import commands
from data.support.errors import UserError
from tournament.league import outputs, store
from tournament.league.plans import League
from tournament.league.records import LeagueMatch
from tournament.league.standings import standings_of
from tournament.league.terminal import print_league

_REPORTS = "old-rink"  # a folder of their own, apart from the reports of new leagues


def read_old_league(folder: Path) -> League:
    if not (folder / store.FILE_NAME).is_file():
        raise UserError(f"{folder} has no {store.FILE_NAME}. Give the folder that a league wrote into.")
    with store.open_store(folder) as saved:
        matches = [LeagueMatch.from_old_rink(stored) for stored in saved.old_rink_results()]
    if not matches:
        raise UserError(f"{folder} holds no results from release 0.1.0.")
    return League(None, [], matches, standings_of(matches))


def main() -> None:
    parser = commands.parser("tournament.league.old_results", __doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help=f"the one that holds {store.FILE_NAME}")
    folder = parser.parse_args().folder
    league = read_old_league(folder)
    outputs.write_reports(league, folder / _REPORTS)
    print_league(league)
    print(f"The report is {folder / _REPORTS / outputs.REPORT}, with CSV files beside it.")


if __name__ == "__main__":
    commands.run(main)
