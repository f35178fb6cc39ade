"""Checking, bundling and marking."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from benchmarks.teams import trivial_team
from benchmarks.timing import RELEASE, Bench, Row, at_two_sizes, compare


def check(bench: Bench) -> Iterator[Row]:
    """Of the state starter, because a state agent that is not a network fails the check."""
    bench.ours("-m", "tournament.new", "my_state_agent")
    command = ("-m", "tournament.check", "my_state_agent", "-f")
    baselines = {RELEASE: partial(bench.released, *command)}
    yield from at_two_sizes("check, {} steps a match", 80, partial(bench.ours, *command), baselines)


def bundle(bench: Bench) -> Iterator[Row]:
    """The team reads its weights, which are random and so do not compress."""
    team = trivial_team(bench.folder)
    with (bench.folder / team / "__init__.py").open("a") as code:
        code.write("import pathlib\nWEIGHTS = pathlib.Path(__file__).with_name('weights.th').read_bytes()\n")
    for kilobytes in (900, 9000):
        (bench.folder / team / "weights.th").write_bytes(os.urandom(kilobytes * 1000))
        command = ("-m", "tournament.bundle", team, "-o")
        ours, theirs = bench.ours(*command, "ours.zip"), bench.released(*command, "theirs.zip")
        yield from compare(f"bundle, {kilobytes} kB of weights", ours, {RELEASE: theirs})


def grade(bench: Bench) -> Iterator[Row]:
    """Eight matches for each student. Release 0.1.0 marks one agent at a time, so its cost for one is multiplied."""
    command = ("-m", "tournament.grade", "--opponents", "AI", "--")
    one_student = bench.released(*command, trivial_team(bench.folder))
    for students in (1, 10):
        for student in range(students):
            trivial_team(bench.folder / f"class-{students}", steer=0.6 + student / 100)
        ours = bench.ours(*command[:2], "-o", f"marks-{students}", *command[2:], f"class-{students}")
        yield from compare(
            f"grade, a class of {students}", ours, {RELEASE: one_student and one_student.times(students)}
        )
