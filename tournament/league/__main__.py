"""Play a league on paired starts with sides swapped. Run it again to resume: only missing matches are played."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from data.storage.files import write_json
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from tournament.entrants import sources
from tournament.league import outputs
from tournament.league.competition import play_league
from tournament.league.entries import find_entrants
from tournament.league.organiser import Venue
from tournament.league.plans import Plan, Ranking, Schedule
from tournament.league.terminal import print_league
from tournament.league.wording import left_out_warning
from tournament.match.rules import Rules
from tournament.processes import jobs

_COURSE_KNOCKOUT = 8  # teams


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.league", __doc__)
    parser.add_argument("teams", nargs="+", metavar="TEAM", help=f"{sources.HELP}; or a folder of zips or of agents")
    games = commands.number(int, 1, 100_000)
    parser.add_argument("--games", type=games, default=8, metavar="N", help="matches a pairing; an even number")
    schedule = parser.add_mutually_exclusive_group()
    schedule.add_argument("--gauntlet", action="store_true", help="the first team against each of the rest")
    schedule.add_argument("--head_to_head", action="store_true", help="two teams; stop once one is shown stronger")
    schedule.add_argument("--groups", type=commands.COUNT, metavar="N", help="N round robins, and then a knockout")
    parser.add_argument(
        "--knockout",
        type=commands.number(int, 2),
        metavar="N",
        help=f"the top N go on to a knockout; {_COURSE_KNOCKOUT} after --groups",
    )
    parser.add_argument(
        "--rank",
        choices=[ranking.value for ranking in Ranking],
        help="by rating (the default), or as the course does: wins, goal difference, more matches",
    )
    parser.add_argument("--time_budgets", action="store_true", help="thinking longer than the course allows forfeits")
    parser.add_argument("--seed", type=commands.SEED, default=0, help="of the starts and the draw")
    parser.add_argument("--again", action="store_true", help="play even the matches whose results are saved")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/league"), metavar="DIR", help="for results and reports"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the table and every result")
    Rules.add_options(parser)
    sources.add_model_option(parser)
    jobs.add_options(parser)
    return parser.parse_args()


def _plan(options: argparse.Namespace, teams: int) -> Plan:
    schedule = Schedule.ROUND_ROBIN
    if options.gauntlet or options.head_to_head:
        schedule = Schedule.GAUNTLET if options.gauntlet else Schedule.HEAD_TO_HEAD
    groups = options.groups or 1
    knockout = options.knockout or (min(_COURSE_KNOCKOUT, teams) if options.groups else 0)
    ranking = Ranking(options.rank or (Ranking.WINS if knockout else Ranking.RATING))
    if teams < 2:
        raise UserError("A league needs at least two different teams.")
    if schedule is Schedule.HEAD_TO_HEAD and teams != 2:
        raise UserError("--head_to_head takes exactly two teams.")
    if ranking is Ranking.WINS and schedule is not Schedule.ROUND_ROBIN:
        raise UserError(f"--{schedule.value} is no round robin, so it cannot go with --rank wins or --knockout.")
    if knockout and ranking is Ranking.RATING:
        raise UserError("Teams qualify for a knockout by their wins. Leave out --rank rating.")
    if teams < max(2 * groups, knockout):
        raise UserError(f"That takes at least {max(2 * groups, knockout)} teams, and there are {teams}.")
    if 0 < knockout < groups:
        raise UserError(f"Each group's winner must go on, so give --knockout {groups} or more.")
    starts = (options.games + 1) // 2
    if options.games % 2:
        print(f"Playing {2 * starts} matches a pairing, so that each start is played from both sides.")
    rules = Rules.from_options(options)
    return Plan(starts, options.seed, rules, schedule, ranking, options.time_budgets, groups, knockout)


def _tell(line: str) -> None:
    print(line, file=sys.stderr)


def main() -> None:
    options = _parse()
    folder, teams = options.output, find_entrants(options.teams, options.model, _tell)
    plan = _plan(options, len(teams))
    inputs = [path for team in teams for path in team.inputs()]
    check_outputs([*(folder / name for name in outputs.FILES), options.json], inputs)
    venue = Venue(folder, options.parallel, options.ray, options.again, commands.progress, _tell)
    league = play_league(teams, plan, venue)
    if league.standings:
        outputs.write_reports(league, folder)
        if options.json:
            write_json(options.json, league.to_json())
        print_league(league)
        print(f"The report is {folder / outputs.REPORT}, with CSV files beside it.")
    if league.left_out:
        raise UserError(left_out_warning(league))


if __name__ == "__main__":
    commands.run(main)
