"""Optuna's trials, a play-off among the best of them, and a test of the winner. Each stage has starts of its own."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice
from typing import NamedTuple

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

from tournament.entrants.sources import Source
from tournament.match.rules import Rules
from tournament.tune.declarations import Constant, Values
from tournament.tune.matches import Matches, Score, Start
from tournament.tune.verdict import Verdict

_NEARBY_TRIALS = 10  # before Optuna's model takes over; random points of a wide space would all be poor
_NEARBY = 0.15  # their standard deviation, as a share of each range
_FINALISTS = 3  # trials, besides the blend
_BLENDED_SHARE = 0.25
_PLAY_OFF_LENGTH = 2  # times a trial's


class Plan(NamedTuple):
    opponents: Sequence[Source]
    rules: Rules
    trials: int
    trial_starts: int
    test_starts: int
    conceded_weight: float  # what a goal against costs, in goals scored
    seed: int


def _distribution(constant: Constant) -> BaseDistribution:
    if constant.is_whole:
        return IntDistribution(int(constant.low), int(constant.high))
    return FloatDistribution(constant.low, constant.high)


class Search:
    def __init__(self, matches: Matches, plan: Plan, tell: Callable[[str], None]) -> None:
        self._matches, self._plan, self._tell = matches, plan, tell
        self._declared = matches.setting.declarations
        self._unused_starts = (
            Start(opponent, plan.rules.varied(plan.seed, number))
            for opponent, number in zip(cycle(plan.opponents), count())
        )

    def run(self) -> Verdict:
        plan, present = self._plan, self._declared.present
        trial_starts, play_off_starts, test_starts = (
            list(islice(self._unused_starts, number))
            for number in (plan.trial_starts, _PLAY_OFF_LENGTH * plan.trial_starts, plan.test_starts)
        )
        finalists = self._finalists(self._best_trials(trial_starts))
        winner = self._play_off(finalists, play_off_starts)
        before, after = self._matches.play("fresh starts", [present, winner], 2, test_starts)
        return Verdict(winner, before, after, plan.rules.steps, plan.conceded_weight)

    def _merit(self, scores: Sequence[Score]) -> float:
        if any(score.fault for score in scores):
            return -math.inf
        return sum(score.scored - self._plan.conceded_weight * score.conceded for score in scores)

    def _nearby(self, number: int) -> Values:
        rng = np.random.default_rng([self._plan.seed, number])
        moved = {c.name: rng.normal(c.value, _NEARBY * (c.high - c.low)) for c in self._declared.constants}
        return self._declared.rounded(moved)

    def _proposals(self, starts: Sequence[Start]) -> Iterator[Values]:
        """Each is saved before it is played, so a resumed search goes through the same ones."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(n_startup_trials=1, seed=self._plan.seed)
        study, store = optuna.create_study(direction="maximize", sampler=sampler), self._matches.store
        space = {constant.name: _distribution(constant) for constant in self._declared.constants}
        running: dict[int, Values] = {}
        for number in range(self._plan.trials):
            for earlier, values in list(running.items()):
                if scores := self._matches.scores(values, starts):
                    study.tell(earlier, self._merit(scores))
                    del running[earlier]
            if saved := store.get(f"trial {number}"):
                study.enqueue_trial(saved)
            elif number < _NEARBY_TRIALS:
                study.enqueue_trial(dict(self._nearby(number) if number else self._declared.present))
            running[number] = values = self._declared.rounded(study.ask(space).params)
            if not saved:
                store.put(f"trial {number}", values)
            yield values

    def _best_trials(self, starts: Sequence[Start]) -> list[Values]:
        """The best first, without those that forfeited."""
        store, trials = self._matches.store, self._plan.trials
        scores = self._matches.play("trials", self._proposals(starts), trials, starts)
        if faults := [fault for trial in scores if (fault := max(score.fault for score in trial))]:
            self._tell(f"The agent failed in {len(faults)} of {trials} trials, which are left out. One: {faults[0]}")
        merits = [self._merit(trial) for trial in scores]
        order = sorted(range(trials), key=merits.__getitem__, reverse=True)
        return [store.get(f"trial {number}") for number in order if merits[number] > -math.inf]

    def _finalists(self, ranked: list[Values]) -> list[Values]:
        """The best trial was partly lucky. The mean of several good ones keeps what they share, and loses the luck."""
        good = ranked[: math.ceil(_BLENDED_SHARE * len(ranked))]
        blend = self._declared.rounded({name: float(np.mean([each[name] for each in good])) for name in good[0]})
        return [blend, *ranked[:_FINALISTS]]

    def _play_off(self, finalists: list[Values], starts: Sequence[Start]) -> Values:
        merits = [self._merit(scores) for scores in self._matches.play("play-off", finalists, len(finalists), starts)]
        return finalists[merits.index(max(merits))]
