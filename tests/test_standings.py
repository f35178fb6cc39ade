import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pretend_league import by_chance, match_of, play, scripted
from scipy.stats import binomtest, ttest_1samp

from tournament.league import statistics
from tournament.league.knockout import Decider, first_round
from tournament.league.plans import Plan, Ranking, Schedule
from tournament.league.records import Stage
from tournament.league.standings import standings_of
from tournament.league.terminal import print_league

BY_WINS = Plan(starts=1, ranking=Ranking.WINS)


@pytest.mark.parametrize(("count", "total"), [(0, 5), (3, 8), (32, 32)])
def test_shares_match_scipy(count, total):
    assert statistics.share(count, total)[1:] == pytest.approx(
        tuple(binomtest(count, total).proportion_ci(method="wilson")), abs=1e-6
    )


def test_three_to_one_is_191_rating_points():
    strong, weak = statistics.ratings(np.array([[0, 3000], [1000, 0]]))
    assert strong.value - weak.value == pytest.approx(190.8, abs=0.1)
    assert strong.high - strong.value == pytest.approx(6.2, abs=0.1)


def test_the_stopping_rule_rarely_fires_between_equals():
    leads = np.random.default_rng(0).integers(2, size=(400, 300)).cumsum(1)
    assert (
        np.mean(
            [any(statistics.is_significant(won, n - won) for n, won in enumerate(row.tolist(), 1)) for row in leads]
        )
        < 0.05
    )


def goals_a_match(goals_by_start, most=3):
    matches = np.full(len(goals_by_start), 2)
    return statistics.goal_rate(np.array(goals_by_start), matches, matches, most)


def test_goal_intervals_are_students_and_hold_the_truth():
    goals = [0, 5, 2, 6, 1, 3, 3, 4, 0, 6]
    assert goals_a_match(goals)[1:] == pytest.approx(tuple(ttest_1samp(np.divide(goals, 2), 0).confidence_interval()))
    rng = np.random.default_rng(0)
    for starts, chance in ((2, 0.5), (4, 0.97), (16, 0.02), (16, 0.5)):
        estimates = [goals_a_match(rng.binomial(6, chance, starts)) for _ in range(300)]
        assert np.mean([each.low <= 3 * chance <= each.high for each in estimates]) > 0.92


def test_forfeits_and_single_starts_do_not_bend_an_interval():
    wins = [match_of("a", "b", (3, 0), start) for start in (0, 0, 1, 1, 2, 2, 3, 3)]
    forfeits = [match_of("a", "broken", None, start, failed=["broken"]) for start in range(4)]
    alone, with_forfeits = standings_of(wins, 3)[0].scored, standings_of(wins + forfeits, 3)[0].scored
    assert alone == with_forfeits == pytest.approx((3, 2.51, 3), abs=0.01)
    assert standings_of(wins[:2], 3)[0].scored == (3, None, None)


def test_the_ais_unknown_actions_are_not_zeros():
    names = ["a", "b", "c", "AI"]
    league = play(names, Plan(1), by_chance(names))
    style = league.standing("AI").statistics
    assert style.throttle is style.act_ms is None
    assert style.touches is not None
    twins = np.array([[1, 5, np.nan], [1, 5, 9], [3, 0, 2], [7, 1, 4]])
    assert statistics.cosine_similarity(twins)[0, 1] == pytest.approx(1)


def ranks(league):
    return {row.name: row.rank for row in league.standings}


def results(table, otherwise=(0, 0)):
    """`table` gives the score of a pair of names, from either side."""
    return lambda red, blue, start: table.get(red + blue) or table.get(blue + red, otherwise)[::-1]


def test_wins_come_before_goal_difference_which_comes_before_more_matches():
    table = {"ab": (1, 0), "ac": (1, 0), "da": (3, 0), "bd": (3, 0), "cd": (1, 0)}
    league = play("abcd", BY_WINS, scripted(results(table)))
    assert ranks(league) == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert league.standing("a").goal_difference < league.standing("b").goal_difference
    assert {match.stage for match in league.matches} == {Stage.TABLE}


def test_level_teams_play_on_until_they_are_parted():
    def score(red, blue, start):
        return results({"ba": (1, 0)})(red, blue, start) if start == 2 else (2, 1)

    league = play("ab", BY_WINS, scripted(score))
    assert ranks(league) == {"b": 1, "a": 2}
    assert [match.start for match in league.matches if match.stage is Stage.PLAY_OFF] == [1, 1, 2, 2]
    assert league.standing("b").matches == 2


def test_teams_that_nothing_parts_share_a_rank_and_draw_lots():
    goalless = scripted(results({}))
    assert ranks(play("abc", BY_WINS, goalless)) == {"a": 1, "b": 1, "c": 1}
    league = play("abc", BY_WINS._replace(knockout=2), goalless)
    assert sorted(league.drawn_by_lot) == ["a", "b", "c"]
    assert league.bracket[0][0].decided_by is Decider.SEED


@pytest.mark.parametrize(
    ("finals", "decider"),
    [
        ([(0, 1), (0, 0)], Decider.WINS),
        ([(1, 0), (0, 2)], Decider.GOAL_DIFFERENCE),
        ([(1, 0), (0, 1), (0, 0), (0, 1)], Decider.MORE_MATCHES),
    ],
)
def test_a_final_is_settled_by_its_tie_breaks(finals, decider):
    scores = iter([(3, 0), (3, 0), *finals])  # a's goals come first
    decide = scripted(lambda red, blue, start: next(scores)[:: 1 if red == "a" else -1])
    league = play("ab", BY_WINS._replace(knockout=2), decide)
    assert (league.bracket[0][0].decided_by, ranks(league)) == (decider, {"b": 1, "a": 2})


def test_the_best_seeds_meet_last_and_groups_are_kept_apart():
    def pairs(seeds, groups):
        return ["".join(tie.teams) for tie in first_round(seeds, dict(zip(seeds, groups)))]

    assert pairs("12345678", [0] * 8) == ["18", "45", "27", "36"]
    assert pairs("12345", [0] * 5) == ["1", "45", "2", "3"]
    assert pairs("1234", [0, 1, 1, 0]) == ["13", "24"]


@given(st.permutations("abcdefghi"), st.integers(1, 4), st.integers(4, 9), st.integers(0, 99))
def test_a_tournament_does_not_depend_on_the_order_of_its_teams(names, groups, knockout, seed):
    plan, decide = BY_WINS._replace(groups=groups, knockout=knockout, seed=seed), by_chance(sorted(names), ["c"])
    first, second = play(names, plan, decide), play(sorted(names), plan, decide)
    assert first.standings == second.standings
    assert first.to_json()["bracket"] == second.to_json()["bracket"]
    qualified = {name for tie in first.bracket[0] for name in tie.teams}
    assert len(qualified) == knockout
    assert [row.rank for row in first.standings[:4]] == [1, 2, 3, 3]
    assert {row.name for row in first.standings[:knockout]} == qualified
    assert all(min(group, key=group.get) in qualified for group in first.groups if list(group.values()).count(1) == 1)


def test_a_head_to_head_that_finds_nothing_says_so():
    league = play("ab", Plan(3, schedule=Schedule.HEAD_TO_HEAD), scripted(lambda *_: (1, 0)))
    assert league.head_to_head.finding().startswith("No significant difference after 6 matches.")
    assert league.to_json()["stronger"] is None


@pytest.mark.parametrize("plan", [Plan(30), BY_WINS._replace(groups=2, knockout=4)])
def test_the_terminal_gets_100_columns_of_plain_text(plan, capsys):
    names = ["x" * 150, "[bold]a", "\x1b[2Jb", "c", "d"]
    print_league(play(names, plan, by_chance(names, ["d"])))
    text = capsys.readouterr().out
    assert max(map(len, text.splitlines())) <= 100
    assert "[bold]a" in text
    assert "\x1b" not in text
    assert "…" not in text
