"""The two ways to train a driver."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.timing import RELEASE, Bench, Row, at_two_sizes

_THOUSANDS_OF_SAMPLES = 98  # one round of self-play with its default settings


def imitate(bench: Bench) -> Iterator[Row]:
    """Cloning alone, with two test matches each for the clone and the expert. Release 0.1.0 could not imitate."""
    bench.ours("-m", "tournament.new", "my_state_agent")
    command = ("-m", "tournament.imitate", "striker_agent", "--agent", "my_state_agent", "--rounds", 0)
    short = ("--opponents", "AI", "--test_games", 2, "-f", 600)
    yield from at_two_sizes("imitate, {} matches", 2, lambda games: bench.ours(*command, *short, "--games", games), {})


def _selfplay(thousands: int, folder: str) -> tuple[object, ...]:
    return "-m", "tournament.selfplay", "--samples", thousands / 1000, "-o", f"{folder}{thousands}"


def selfplay(bench: Bench) -> Iterator[Row]:
    bench.ours(*_selfplay(1, "ours"))  # which compiles the surrogate
    bench.released(*_selfplay(1, "theirs"))
    yield from at_two_sizes(
        "self-play, {} thousand samples",
        _THOUSANDS_OF_SAMPLES,
        lambda thousands: bench.ours(*_selfplay(thousands, "ours")),
        {RELEASE: lambda thousands: bench.released(*_selfplay(thousands, "theirs"))},
    )
