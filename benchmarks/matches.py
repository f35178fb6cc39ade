"""Whole commands that play matches, beside the course's runner and the bare engine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks.teams import trivial_team
from benchmarks.timing import (
    COURSE,
    RELEASE,
    Baselines,
    Bench,
    Cost,
    Row,
    at_two_sizes,
    bare_engine,
    compare,
    runner,
)

_DETAILED_KARTS = ("wilber", "konqi", "wilber", "kiki")
_STEPS_DRAWN = {"lit": (5, 105), "hd": (1, 11)}  # two lengths, whose difference leaves start-up out


def _match(bench: Bench, title: str, small: int, arguments: tuple[str, ...], others: Baselines) -> Iterator[Row]:
    baselines: Baselines = {
        COURSE: partial(bench.course, *arguments, "-f"),
        RELEASE: lambda steps: bench.released(*runner(*arguments, "-f", steps)),
        **others,
    }
    yield from at_two_sizes(
        f"{title}, {{}} steps", small, lambda steps: bench.ours(*runner(*arguments, "-f", steps)), baselines
    )


def start_up(bench: Bench) -> Iterator[Row]:
    for title, team in (("headless", "AI"), ("rendered", trivial_team(bench.folder, "image"))):
        match = (team, "AI", "-f", 1)
        for _ in range(2):  # the first race fills the shader and texture caches
            ours = bench.ours(*runner(*match))
            baselines = {COURSE: bench.course(*match), RELEASE: bench.released(*runner(*match))}
        yield from compare(f"start-up, {title}", ours, baselines)


def headless(bench: Bench) -> Iterator[Row]:
    yield from _match(bench, "AI v AI", 1200, ("AI", "AI"), {"bare engine": lambda n: bench.ours(*bare_engine(n))})


def isolated(bench: Bench) -> Iterator[Row]:
    """The course's runner calls both teams in its own process."""
    team = trivial_team(bench.folder)
    yield from _match(bench, "two trivial teams", 1200, (team, team), {})


def rendered(bench: Bench) -> Iterator[Row]:
    yield from _match(bench, "image agent v AI", 6, (trivial_team(bench.folder, "image"), "AI"), {})


def graphics(bench: Bench) -> Iterator[Row]:
    for look in _STEPS_DRAWN:  # which fills the shader and texture caches
        bench.ours(*bare_engine(1, look, _DETAILED_KARTS))
    bench.released(*bare_engine(1, "lit", _DETAILED_KARTS))
    costs = {}
    for name, run, look in (("", bench.ours, "lit"), ("our hd", bench.ours, "hd"), (RELEASE, bench.released, "lit")):
        few, many = _STEPS_DRAWN[look]
        short, long = (run(*bare_engine(steps, look, _DETAILED_KARTS)) for steps in (few, many))
        if short and long:
            seconds, core_seconds = ((long[field] - short[field]) / (many - few) for field in (0, 1))
            costs[name] = Cost(seconds, core_seconds, long.megabytes)
    yield from compare("a step in lit, four cameras, detailed karts", costs.pop(""), costs)


def video(bench: Bench) -> Iterator[Row]:
    yield from _match(bench, "match with video", 120, ("AI", "AI", "-r", "match.mp4"), {})


def replay(bench: Bench) -> Iterator[Row]:
    """The course has no replay."""
    for steps in (120, 1200):
        bench.ours(*runner("AI", "AI", "-f", steps, "-s", "match.pkl"))
        for kind in ("mp4", "html"):
            command = ("-m", "tournament.replay", "match.pkl", "-o", f"replay.{kind}")
            title = f"replay as {kind}, {steps} steps"
            yield from compare(title, bench.ours(*command), {RELEASE: bench.released(*command)})


def league(bench: Bench) -> Iterator[Row]:
    """The course has no league, so its runner plays one of these matches, and that is multiplied."""
    teams = ("AI", trivial_team(bench.folder))
    one_match = bench.course(*teams)
    for games in (4, 40):
        command = ("-m", "tournament.league", *teams, "--games", games, "-m", 999, "-o")
        for title in (f"league of {games} matches", "  its report alone, from saved results"):
            ours, theirs = bench.ours(*command, f"ours-{games}"), bench.released(*command, f"theirs-{games}")
            by_hand = one_match.times(games) if one_match and title.startswith("league") else None
            yield from compare(title, ours, {COURSE: by_hand, RELEASE: theirs})
