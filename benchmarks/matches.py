"""Whole commands that play matches, beside the course's runner and the bare engine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.timing import COURSE, Bench, Row

_TRIVIAL_TEAM = """
class Team:
    agent_type = {!r}
    def new_match(self, team, num_players):
        return ["tux"]
    def act(self, player_state, *rest):
        return [{{"acceleration": 0.5, "steer": 0.6}} for _ in player_state]
"""
Clock = Callable[[int], "float | None"]


def _trivial(bench: Bench, kind: str) -> str:
    (bench.folder / f"trivial_{kind}").mkdir(exist_ok=True)
    (bench.folder / f"trivial_{kind}" / "__init__.py").write_text(_TRIVIAL_TEAM.format(kind))
    return f"trivial_{kind}"


def _compare(title: str, small: int, ours: Callable[[int], float], baselines: dict[str, Clock]) -> Iterator[Row]:
    """At two lengths, and for each step between them, which leaves start-up out."""
    short, long = ours(small), ours(10 * small)
    for name, clock in baselines.items():
        their_short, their_long = clock(small), clock(10 * small)
        yield Row(f"{title}, {small} steps", "s", short, name, their_short)
        yield Row(f"{title}, {10 * small} steps", "s", long, name, their_long)
        their_step = (their_long - their_short) / (9e-3 * small) if their_long and their_short else None
        yield Row("  each further step", "ms", (long - short) / (9e-3 * small), name, their_step)


def start_up(bench: Bench) -> Iterator[Row]:
    for title, team in (("headless", "AI"), ("rendered", _trivial(bench, "image"))):
        for runner in (bench.ours, bench.course):  # the first race fills the shader and texture caches
            runner(team, "AI", "-f", 1)
        yield Row(f"start-up, {title}", "s", bench.ours(team, "AI", "-f", 1), COURSE, bench.course(team, "AI", "-f", 1))


def headless(bench: Bench) -> Iterator[Row]:
    team = _trivial(bench, "state")
    cases: dict[tuple[str, str], dict[str, Clock]] = {("AI", "AI"): {"bare engine": bench.engine}, (team, team): {}}
    for teams, others in cases.items():
        baselines: dict[str, Clock] = {COURSE: partial(bench.course, *teams, "-f"), **others}
        yield from _compare(" v ".join(teams), 1200, partial(bench.ours, *teams, "-f"), baselines)


def rendered(bench: Bench) -> Iterator[Row]:
    teams = (_trivial(bench, "image"), "AI")
    baselines: dict[str, Clock] = {
        COURSE: partial(bench.course, *teams, "-f"),
        "our hd": partial(bench.ours, *teams, "--graphics", "hd", "-f"),
    }
    yield from _compare("image agent v AI", 6, partial(bench.ours, *teams, "-f"), baselines)


def graphics(bench: Bench) -> Iterator[Row]:
    for cores in (1, 2):
        lit, hd = (
            1000 * (bench.engine(10 * steps, look, cores) - bench.engine(steps, look, cores)) / (9 * steps)
            for look, steps in (("lit", 30), ("hd", 3))
        )
        yield Row(f"a step in lit, four cameras, cores: {cores}", "ms", lit, "our hd", hd)


def video_and_replay(bench: Bench) -> Iterator[Row]:
    """The course has no replay, so its way to a video is to play the match again."""
    for steps in (120, 1200):
        match = ("AI", "AI", "-f", steps)
        theirs = bench.course(*match, "-r", "theirs.mp4")
        yield Row(f"match with video, {steps} steps", "s", bench.ours(*match, "-r", "ours.mp4"), COURSE, theirs)
        bench.ours(*match, "-s", "match.pkl")
        for kind in ("mp4", "html"):
            seconds = bench.python("-m", "tournament.replay", "match.pkl", "-o", f"replay.{kind}")
            yield Row(f"replay as {kind}, {steps} steps", "s", seconds, COURSE, theirs)


def league(bench: Bench) -> Iterator[Row]:
    """The course has no league, so its runner plays one of these matches, and that is multiplied."""
    teams = ("AI", _trivial(bench, "state"))
    one_match = bench.course(*teams)
    for games in (6, 60):
        command = ("-m", "tournament.league", *teams, "--games", games, "-m", 999)
        two, one = (bench.python(*command, "-o", f"league-{games}-{cores}", cores=cores) for cores in (2, 1))
        yield Row(f"league of {games} matches on two cores", "s", two, "on one core", one)
        yield Row(f"league of {games} matches on two cores", "s", two, COURSE, one_match and games * one_match)
