"""Check an agent against the course's protocol and time budget, in a short match from each side."""

from __future__ import annotations

from functools import partial

from data.support import commands
from tournament import course
from tournament.engine.game import Controls
from tournament.entrants import sources
from tournament.entrants.remote import RemoteTeam
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match, Step
from tournament.match.rules import Rules


def _note_controls(used: set[Controls], side: int, step: Step) -> None:
    used.update(step.controls[side::2])


def main() -> int:
    parser = commands.parser("tournament.check", __doc__)
    parser.add_argument("agent", help=sources.HELP)
    parser.add_argument("-f", "--num_frames", type=commands.COUNT, default=80, help="steps in each match")
    Rules.add_options(parser, match_length=False)
    options = parser.parse_args()
    rules = Rules(options.num_frames, graphics=options.graphics, act_timeout=options.act_timeout)
    problems, seconds, steps = [], 0.0, 0
    used: set[Controls] = set()
    with RemoteTeam(sources.find_team(options.agent)) as team, EngineAI() as engine:
        for side, teams in enumerate(([team, engine], [engine, team])):  # one object, as in the grader
            result = Match.between(teams[0], teams[1], rules).play([partial(_note_controls, used, side)])
            problems += result.complaints()
            seconds, steps = seconds + result.teams[side].act_seconds, steps + result.steps
        if team.agent_type and steps:
            budget = course.ACT_BUDGET[team.agent_type]
            print(f"act takes {1000 * seconds / steps:.2f} ms, and the course allows {1000 * budget:g}.")
            if seconds / steps > budget:
                problems.append("act is over the time budget, so the team would stop before the end of a match")
    if used == {Controls()}:
        print("Its karts only coasted. Does act return its actions?")
    print(*dict.fromkeys(problems), "Not ready." if problems else "It follows the protocol.", sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    commands.run(main)
