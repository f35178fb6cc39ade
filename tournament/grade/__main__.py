"""Mark an agent, or a folder of submissions, as the course's grader does. Run it again to resume."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from data.storage.files import write_json
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from tournament import course
from tournament.bundle.packing import as_handed_in
from tournament.course.likeness import Likeness, find_likenesses, holdings_of_team, holdings_of_this_kit
from tournament.course.team import add_options
from tournament.entrants import sources
from tournament.entrants.sources import Source
from tournament.grade import feedback, submissions, tables
from tournament.grade.marking import Marker
from tournament.grade.marks import VERSION, Marksheet
from tournament.grade.schedule import Grading, Task
from tournament.league.entries import with_distinct_names
from tournament.league.store import FILE_NAME, key_of, open_store
from tournament.match.rules import Rules
from tournament.processes import jobs

_OPPONENTS = ["AI", "striker_agent", "goalie_agent", "chaser_agent"]


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.grade", __doc__)
    parser.add_argument("agent", help="a folder, a zip, a package or a shipped agent; or a folder of submissions")
    parser.add_argument("--opponents", nargs="+", default=_OPPONENTS, metavar="TEAM", help="eight matches against each")
    parser.add_argument("--quick", action="store_true", help="an estimate, from a few matches in cheaper graphics")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/grade"), metavar="DIR", help="for saved results"
    )
    parser.add_argument("--again", action="store_true", help="play even the matches that are saved")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the marks")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="save a row for each submission")
    parser.add_argument("--feedback", type=Path, metavar="DIR", help="write a page for each submission")
    add_options(parser, graphics_default="hd, as in the course; with --quick, lit on a software renderer")
    sources.add_model_option(parser)
    jobs.add_options(parser)
    return parser.parse_args()


def _in_the_graders_order(opponents: list[Source]) -> tuple[Source, ...]:
    """The order matters to an agent that keeps state from match to match."""
    if all(opponent.name in course.STAFF_AGENTS for opponent in opponents):
        opponents = sorted(opponents, key=lambda opponent: course.STAFF_AGENTS.index(opponent.name))
    return tuple(with_distinct_names(list(dict.fromkeys(opponents))))


def _mark_one(task: Task, marker: Marker, folder: Path) -> Grading:
    archive = folder.resolve() / "bundles" / f"{key_of(task.agent.name, task.agent.where)}.zip"
    task = task._replace(agent=as_handed_in(task.agent, archive, _tell))
    with commands.progress("matches", None) as advance:
        grading = marker.mark_one(task, lambda _: advance(1))
    sheet = grading.sheet
    if sheet.graphics:
        print(f"Graphics: {sheet.graphics}. The course's grader uses hd.")
    for problem in sheet.problems():
        _tell(str(problem))
    if sheet.total is not None:
        for mark in sheet.opponents:
            print(tables.opponent_line(mark, sheet.is_estimate))
        print(tables.total_line(sheet))
    return grading


def _mark_class(tasks: Sequence[Task], marker: Marker, options: argparse.Namespace) -> list[Grading]:
    gradings = {}
    with commands.progress("submissions", len(tasks)) as advance:
        for task, grading in marker.mark_many(tasks, options.parallel, options.ray):
            gradings[task] = grading
            advance(1)
    for task in tasks:
        print(tables.submission_line(gradings[task].sheet))
    return [gradings[task] for task in tasks]


def _likenesses(agents: Sequence[Source], opponents: Sequence[Source]) -> list[Likeness]:
    holdings = {agent.name: holdings_of_team(agent) for agent in agents}
    holdings |= {f"the opponent {opponent.name}": holdings_of_team(opponent) for opponent in opponents}
    holdings["this kit"] = holdings_of_this_kit()
    return find_likenesses(holdings, [agent.name for agent in agents])


def _teams(options: argparse.Namespace, is_class: bool) -> tuple[list[Source], tuple[Source, ...]]:
    """The agents to mark, and their opponents."""
    if is_class:
        agents = submissions.submissions_in(Path(options.agent), _tell)
        return agents, _in_the_graders_order(sources.find_teams(options.opponents, options.model))
    agent, *opponents = sources.find_teams([options.agent, *options.opponents], options.model)
    return with_distinct_names([agent]), _in_the_graders_order(opponents)


def _check_outputs(options: argparse.Namespace, pages: Sequence[Path], teams: Sequence[Source]) -> None:
    inputs = [options.output / FILE_NAME, *(path for team in teams for path in team.inputs())]
    check_outputs([options.json, options.csv, *pages], inputs)


def _class_json(sheets: Sequence[Marksheet], alike: Sequence[Likeness]) -> dict[str, Any]:
    marks = [sheet.to_json() for sheet in sheets]
    return {"version": VERSION, "submissions": marks, "alike": [likeness._asdict() for likeness in alike]}


def main() -> int:
    options = _parse()
    is_class = submissions.is_class(options.agent, bool(options.csv or options.feedback))
    agents, opponents = _teams(options, is_class)
    pages = feedback.page_paths(options.feedback, [agent.name for agent in agents]) if options.feedback else []
    _check_outputs(options, pages, [*agents, *opponents])

    rules = Rules(course.STEPS, graphics=options.graphics, act_timeout=options.act_timeout)
    tasks = [Task(agent, opponents, rules, options.quick) for agent in agents]
    with open_store(options.output) as store:
        marker = Marker(store, options.again, _tell)
        gradings = _mark_class(tasks, marker, options) if is_class else [_mark_one(tasks[0], marker, options.output)]
        marker.tell_of_changes()
    sheets = [grading.sheet for grading in gradings]
    alike = _likenesses(agents, opponents) if is_class or options.csv else []
    for likeness in alike:
        print(likeness)

    if options.csv:
        tables.write_marks(options.csv, sheets, [opponent.name for opponent in opponents], alike)
    for page, grading in zip(pages, gradings):
        feedback.write_page(page, grading)
    if options.json:
        write_json(options.json, _class_json(sheets, alike) if is_class else sheets[0].to_json())
    if unmarked := [sheet for sheet in sheets if sheet.no_mark]:
        many = f"{len(unmarked)} of the submissions have no mark. Run the command again to retry them."
        raise UserError(many if is_class else unmarked[0].no_mark)
    return int(not is_class and not sheets[0].agent_type)  # a single agent that does not load is an error too


if __name__ == "__main__":
    commands.run(main)
