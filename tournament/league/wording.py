"""A league in sentences, for the terminal and the report."""

from __future__ import annotations

from string import ascii_uppercase

from data import rink
from tournament.league.knockout import Decider
from tournament.league.plans import League, Plan, Ranking, Schedule

DECIDERS = {
    Decider.BYE: "with a bye",
    Decider.WINS: "on wins",
    Decider.GOAL_DIFFERENCE: "on goal difference",
    Decider.MORE_MATCHES: "after more matches",
    Decider.SEED: "as the higher seed",
}
_OLD_RINK = (
    "Release 0.1.0 kept neither replays nor settings, so this is every match that it saved in the folder, from all the "
    "leagues that were run there."
)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def group_name(number: int) -> str:
    return f"Group {ascii_uppercase[number] if number < len(ascii_uppercase) else number + 1}"


def _schedule(league: League, plan: Plan) -> str:
    times = "twice" if plan.starts == 1 else f"{2 * plan.starts:,} times"
    if plan.schedule is Schedule.ROUND_ROBIN:
        where = f"In each of {plan.groups} groups, every" if plan.groups > 1 else "Every"
        return f"{where} team met every other {times}"
    if plan.schedule is Schedule.GAUNTLET:
        return f"{league.teams[0].name} met each of the others {times}"
    return f"They met up to {times}" if plan.schedule is Schedule.HEAD_TO_HEAD else f"Each pairing met {times}"


def description(league: League) -> list[str]:
    """How it was played."""
    if (plan := league.plan) is None:
        return [_OLD_RINK]
    rules = plan.rules
    sentences = [
        f"{_schedule(league, plan)}, playing each start from both sides (seed {plan.seed}).",
        f"A match had {counted(rules.team_size, 'kart')} a side and lasted {rules.steps * rink.STEP_SECONDS:g} seconds "
        f"({counted(rules.steps, 'step')}), or until {counted(rules.max_score, 'goal')} in all.",
        "Teams are ranked by rating."
        if plan.ranking is Ranking.RATING
        else "Most wins ranks first, then goal difference, and teams that are still level play more matches.",
    ]
    if plan.knockout:
        sentences.append(f"The top {plan.knockout} went on to a knockout, which settled their ranks.")
    if plan.time_budgets:
        sentences.append("A team that thought for longer than the course allows forfeited the match.")
    if rules.graphics:
        sentences.append(f"Any image agents saw {rules.graphics} graphics.")
    return sentences


def findings(league: League) -> list[str]:
    """What it showed, beyond the table."""
    sentences = [league.head_to_head.finding()] if league.head_to_head else []
    if league.plan is None:
        sentences.append("These results are from release 0.1.0, whose rink differed from the course's.")
    sentences += [
        f"Files that {name} reads kept changing, so its results may depend on the order of its matches."
        for name in league.unsteady
    ]
    if league.drawn_by_lot:
        sentences.append(f"Nothing parted {', '.join(league.drawn_by_lot)}, so lots were drawn for the knockout.")
    if league.bracket:
        sentences.append(f"{league.bracket[-1][0].winner} wins the tournament.")
    return sentences


def left_out_warning(league: League) -> str:
    return (
        f"The engine or the machine failed in {counted(len(league.left_out), 'match', 'matches')}, so the results are "
        "not final. No team is to blame. Run the league again to play what is left out."
    )
