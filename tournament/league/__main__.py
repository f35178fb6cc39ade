"""Play a league on paired starts with sides swapped. Run it again to resume: only missing matches are played."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from contextlib import closing
from itertools import combinations
from pathlib import Path
from typing import Any

from data.storage.files import write_json
from data.support import commands
from data.support.errors import UserError
from tournament.entrants import sources
from tournament.entrants.archives import is_litter
from tournament.league import reports
from tournament.league.fixtures import paired_fixtures
from tournament.league.results import results_of
from tournament.league.standings import Standings, outcome
from tournament.league.statistics import is_significant
from tournament.match.rules import Rules
from tournament.processes import jobs

_SETTINGS = ("games", "seed", "num_frames", "num_players", "max_score", "graphics", "act_timeout")


def _entries(text: str) -> list[str]:
    """A folder of zips stands for every zip and agent's folder in it."""
    folder = Path(text)
    if not folder.is_dir() or (folder / "__init__.py").exists():
        return [text]
    inside = [path for path in sorted(folder.iterdir()) if not is_litter(path.name)]
    if not any(path.suffix.lower() == ".zip" for path in inside):
        return [text]
    entered = [path for path in inside if path.suffix.lower() == ".zip" or any(path.rglob("__init__.py"))]
    if left_out := [path.name for path in inside if path not in entered]:
        print(f"Not entered, as they are neither zips nor agents' folders: {', '.join(left_out)}", file=sys.stderr)
    return [str(path) for path in entered]


def _teams(options: argparse.Namespace) -> list[sources.Source]:
    texts = [entry for text in options.teams for entry in _entries(text)]
    teams = dict(zip(sources.find_teams(texts, options.model), texts))
    if len(teams) < 2:
        raise UserError("A league needs at least two different teams.")
    if options.head_to_head and len(teams) != 2:
        raise UserError("--head_to_head takes exactly two teams.")
    uses = Counter(team.name for team in teams)
    return [
        team if uses[team.name] == 1 or team.kind in ("ai", "shipped") else team._replace(name=_as_path(text))
        for team, text in teams.items()
    ]


def _as_path(text: str) -> str:
    return text if "/" in text.rstrip("/") else f"./{text}"


class _HeadToHead:
    """Counts the starts that each team takes over both sides."""

    def __init__(self, first: str, second: str) -> None:
        self._first, self._second = first, second
        self._leads: dict[int, list[int]] = {}
        self._ahead = self._behind = 0

    def settles(self, result: dict[str, Any]) -> bool:
        side = int(result["teams"][0]["name"] != self._first)
        leads = self._leads.setdefault(result["start"], [])
        leads.append((outcome(result, side) == "wins") - (outcome(result, 1 - side) == "wins"))
        if len(leads) == 2:
            self._ahead += sum(leads) > 0
            self._behind += sum(leads) < 0
        return self.stronger is not None

    @property
    def stronger(self) -> str | None:
        if not is_significant(self._ahead, self._behind):
            return None
        return self._first if self._ahead > self._behind else self._second


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.league", __doc__)
    parser.add_argument("teams", nargs="+", metavar="TEAM", help=f"{sources.HELP}; or a folder of zips")
    parser.add_argument(
        "--games",
        type=commands.number(int, 1, 100_000),
        default=8,
        metavar="N",
        help="matches a pairing; an even number",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--gauntlet", action="store_true", help="the first team against each of the rest, not a round robin"
    )
    mode.add_argument("--head_to_head", action="store_true", help="two teams; stop once the difference is significant")
    parser.add_argument("--seed", type=commands.SEED, default=0, help="of the starts")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/league"), metavar="DIR", help="for results and reports"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the table and every result")
    Rules.add_options(parser)
    sources.add_model_option(parser)
    jobs.add_options(parser)
    options = parser.parse_args()
    if options.games % 2:
        options.games += 1
        print(f"Playing {options.games} matches a pairing, so that each start is played from both sides.")
    return options


def main() -> None:
    options = _parse()
    teams = _teams(options)
    pairings = [(teams[0], other) for other in teams[1:]] if options.gauntlet else list(combinations(teams, 2))
    fixtures = list(paired_fixtures(pairings, options.games, Rules.from_options(options), options.seed))
    standings, duel, crashes = Standings(), _HeadToHead(teams[0].name, teams[1].name), 0
    with closing(results_of(fixtures, options.output, options.parallel, options.ray)) as results:
        for result in results:
            if result is None:
                crashes += 1
                continue
            standings.add(result)
            if options.head_to_head and duel.settles(result):
                break
    if standings.matches:
        summary = standings.summary() | {"settings": {name: getattr(options, name) for name in _SETTINGS}}
        summary |= {"stronger": duel.stronger} if options.head_to_head else {}
        reports.write_reports(summary, options.output)
        if options.json:
            write_json(options.json, summary)
        reports.print_table(summary)
        if options.head_to_head:
            verdict = f"{duel.stronger} is stronger" if duel.stronger else "No significant difference"
            print(f"{verdict} after {len(standings.matches)} matches.")
        print(f"The report is {options.output / 'report.html'}, with CSV files beside it.")
    if crashes:
        raise UserError(
            f"The engine crashed in {crashes} of the matches, which are left out. Run it again to retry them."
        )


if __name__ == "__main__":
    commands.run(main)
