"""Behaviour cloning, and then DAgger: the clone drives, the expert corrects it, and it learns from all so far."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from torch.utils.tensorboard import SummaryWriter

from data.support.errors import UserError
from tournament.entrants.sources import Source
from tournament.imitate.cloning import Cloner, Examples, examples_of
from tournament.imitate.demonstrations import Demonstration
from tournament.imitate.lessons import Lesson, take_lessons
from tournament.league.organiser import Venue
from tournament.match.rules import Rules
from tournament.own.package import OwnAgent

CLONE = "clone"
_EXPERTS_SHARE = 0.4  # of the driving in the first round of DAgger; its square in the second, and so on


class Syllabus(NamedTuple):
    expert: Source | None  # None if there are only recordings
    opponents: Sequence[Source]
    games: int  # a round
    epochs: int  # a round
    rate: float
    seed: int
    rules: Rules


class Report(NamedTuple):
    examples: int
    agreement: float  # with the expert's moves, on held-out steps


class School:
    def __init__(self, agent: OwnAgent, syllabus: Syllabus, run: Path, venue: Venue) -> None:
        self._agent, self._syllabus, self._run, self._venue = agent, syllabus, run, venue
        self._cloner = Cloner(agent)
        self._examples: list[tuple[Examples, Examples]] = []
        self.network = run / f"{CLONE}.pt"

    def study(self, demonstrations: Iterable[Demonstration]) -> None:
        self._examples += [examples_of(self._agent, demonstration) for demonstration in demonstrations]

    def clone(self) -> Source:
        return self._agent.as_team(self.network, CLONE, self._run / "teams")

    def _lessons(self, expert: Source, round_number: int) -> list[Lesson]:
        syllabus, pupil = self._syllabus, self.clone() if round_number else None
        lessons = []
        for number in range(round_number * syllabus.games, (round_number + 1) * syllabus.games):
            opponent = syllabus.opponents[number // 2 % len(syllabus.opponents)]
            rules, share = syllabus.rules.varied(syllabus.seed, number), _EXPERTS_SHARE**round_number
            lessons.append(Lesson(expert, pupil, share, self._agent.karts, opponent, number % 2, rules))
        return lessons

    def _gather(self, expert: Source, round_number: int) -> None:
        lessons, taken = self._lessons(expert, round_number), {}
        with self._venue.progress("lessons", len(lessons), 0) as advance:
            for lesson, demonstration in take_lessons(lessons, self._venue.workers):
                taken[lesson] = demonstration
                advance(1)
        self.study(taken[lesson] for lesson in lessons)  # in this order, so that a seed repeats

    def teach_round(self, round_number: int) -> Report:
        """Round 0 is behaviour cloning. It leaves the clone in `network`."""
        syllabus, epochs = self._syllabus, self._syllabus.epochs
        if syllabus.expert:
            self._gather(syllabus.expert, round_number)
        examples, held_out = map(Examples.joined, zip(*self._examples))
        if not len(held_out.targets):
            raise UserError(f"{len(examples.targets)} steps are too few to learn from.")
        with SummaryWriter(self._run / "curves") as curves, self._venue.progress("epochs", epochs, 0) as advance:
            for epoch in range(epochs):
                with self._agent.blaming():
                    loss = self._cloner.train_epoch(examples, syllabus.rate * (1 - epoch / epochs))
                    agreement = self._cloner.agreement(held_out)
                for name, value in (("loss", loss), ("held_out_agreement", agreement)):
                    curves.add_scalar(name, value, round_number * epochs + epoch + 1)
                advance(1)
        self._agent.save(self.network)
        return Report(len(examples.targets), agreement)
