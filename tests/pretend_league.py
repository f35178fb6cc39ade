"""Leagues whose matches are made up, for tests of everything that comes after the engine."""

import numpy as np

from tournament.entrants.sources import Source
from tournament.league.competition import Competition
from tournament.league.records import ACTIONS, LeagueMatch, LeftOut, Tally
from tournament.match.result import MatchResult, Status, TeamResult

NOTHING = Tally(), Tally()
TRACEBACK = 'its `act` raised:\n  File "agent/player.py", line 7, in act\nValueError: </script><b>no'


def match_of(red, blue, score, start=0, failed=(), steps=400, tallies=NOTHING, rules=None, replay=None):
    teams = tuple(
        TeamResult(name, Status.CRASHED, 0, TRACEBACK) if name in failed else TeamResult(name, act_seconds=0.4)
        for name in (red, blue)
    )
    if red in failed or blue in failed:
        score = (3 * (red not in failed), 3 * (blue not in failed))
    puck, item_seed = (rules.puck, rules.item_seed) if rules else ((0.0, 0.0), 0)
    return LeagueMatch(MatchResult(score, steps, teams), start, puck, item_seed, tallies, replay)


class PretendOrganiser:
    """`decide(fixture)` gives a match, or None where the engine is to crash."""

    def __init__(self, decide):
        self.decide, self.left_out = decide, []

    def play(self, fixtures):
        for fixture in fixtures:
            if match := self.decide(fixture):
                yield match
            else:
                self.left_out.append(LeftOut(*(team.name for team in fixture.teams), "the engine's process died"))


def play(names, plan, decide):
    teams = [Source(name, "zip", f"submissions/{name}.zip") for name in names]
    return Competition(teams, plan, PretendOrganiser(decide)).play()


def scripted(score_of):
    """Matches whose score is `score_of(red, blue, start)`."""

    def decide(fixture):
        red, blue = (team.name for team in fixture.teams)
        return match_of(red, blue, score_of(red, blue, fixture.start), fixture.start, rules=fixture.rules)

    return decide


def by_chance(names, failed=(), replay=None):
    """Earlier names tend to win. A match depends only on its teams and start."""
    number = {name: index for index, name in enumerate(names)}
    habits = np.random.default_rng(1).random((len(names), 12))

    def tally(name):
        touches, shots, attacking, stuck, *actions = habits[number[name]].tolist()
        used = {action: int(800 * share) for action, share in zip(ACTIONS, actions)}
        counts = int(20 * touches), 2 + int(6 * shots), 2, 0, 340, int(240 * attacking), 800, int(200 * stuck)
        return Tally(*counts, actions=None if name == "AI" else used)

    def decide(fixture):
        red, blue = (team.name for team in fixture.teams)
        rng = np.random.default_rng([number[red], number[blue], fixture.start])
        goals = int(rng.choice([0, 1, 2, 3, 3, 3]))
        reds = int(rng.binomial(goals, 1 / (1 + np.exp(4 * (number[red] - number[blue]) / len(names)))))
        steps = 1200 if goals < 3 else int(rng.integers(300, 1200))
        tallies = tally(red), tally(blue)
        return match_of(red, blue, (reds, goals - reds), fixture.start, failed, steps, tallies, fixture.rules, replay)

    return decide
