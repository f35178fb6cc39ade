"""Mark an agent by the course's schedule and time budgets. Run it again to resume."""

from __future__ import annotations

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from data.storage.files import write_json
from data.support import commands
from data.support.errors import UserError
from tournament import course
from tournament.engine.game import default_graphics
from tournament.entrants import sources
from tournament.entrants.remote import agent_type_of
from tournament.league.fixtures import Fixture
from tournament.league.results import results_of
from tournament.match.rules import Rules

_OPPONENTS = ["AI", "striker_agent", "goalie_agent", "chaser_agent"]
_SIDES = [side for side in (0, 1) for _ in course.PUCK_STARTS]


def _mark_against(opponent: str, results: list[Any]) -> dict[str, Any]:
    if None in results:
        raise UserError(f"The engine crashed in a match against {opponent}. Run the command again to retry it.")
    scores = [(result["score"][side], result["score"][1 - side]) for result, side in zip(results, _SIDES)]
    goals = sum(ours for ours, _ in scores)
    if any(result["teams"][1 - side]["status"] != "ok" for result, side in zip(results, _SIDES)):
        raise UserError(f"The opponent {opponent} failed, so there can be no fair mark.")
    for team in (result["teams"][side] for result, side in zip(results, _SIDES)):
        if team["status"] != "ok":
            return {
                "opponent": opponent,
                "points": 0,
                "scores": scores,
                "line": "a match failed",
                "message": team["message"],
            }
    line = f"{goals} goals scored in {len(scores)} games ({'  '.join(f'{ours}:{theirs}' for ours, theirs in scores)})"
    return {"opponent": opponent, "points": course.mark(goals, len(scores)), "scores": scores, "line": line}


def main() -> None:
    parser = commands.parser("tournament.grade", __doc__)
    parser.add_argument("agent", help=sources.HELP)
    parser.add_argument("--opponents", nargs="+", default=_OPPONENTS, metavar="TEAM", help="eight matches against each")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/grade"), metavar="DIR", help="for saved results"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the marks")
    parser.add_argument(
        "-j", "--parallel", type=commands.COUNT, default=1, metavar="N", help="processes; the course uses one"
    )
    Rules.add_options(parser, match_length=False)
    sources.add_model_option(parser)
    options = parser.parse_args()
    agent, *opponents = sources.find_teams([options.agent, *options.opponents], options.model)
    most = course.POINTS * len(opponents)
    try:
        agent_type = agent_type_of(agent)
    except UserError as error:
        if options.json:
            write_json(options.json, {"version": 1, "total": 0, "out_of": most, "opponents": [], "message": str(error)})
        raise
    rules = Rules(
        graphics=options.graphics, act_timeout=options.act_timeout, time_budget=course.match_budget(agent_type)
    )
    if agent_type == "image":
        rules = rules._replace(graphics=options.graphics or default_graphics())
        print(f"Graphics: {rules.graphics}. The course's grader uses hd.", flush=True)
    fixtures = [
        Fixture(teams, rules._replace(puck=puck), start)
        for opponent in opponents
        for teams in ((agent, opponent), (opponent, agent))
        for start, puck in enumerate(course.PUCK_STARTS)
    ]
    marks = []
    with closing(results_of(fixtures, options.output, options.parallel)) as results:
        for opponent in opponents:
            marks.append(_mark_against(opponent.name, list(islice(results, len(_SIDES)))))
            print("{opponent}: {points} / {most}  {line}".format(**marks[-1], most=course.POINTS), flush=True)
    total = sum(mark["points"] for mark in marks)
    if options.json:
        write_json(options.json, {"version": 1, "total": total, "out_of": most, "opponents": marks})
    print(f"total score {total} / {most}")


if __name__ == "__main__":
    commands.run(main)
