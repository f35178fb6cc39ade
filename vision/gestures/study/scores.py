"""How often readings are right, and how often they would give a wrong order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scipy.stats import binomtest

from vision.gestures import Gesture, Reading


class Answer(NamedTuple):
    truth: Gesture | None
    reading: Reading


class Share(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> Share:
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    def __str__(self) -> str:
        """With Wilson's 95% interval."""
        if not self.total:
            return "none shown"
        low, high = binomtest(self.hits, self.total).proportion_ci(method="wilson")
        return f"{self.hits} of {self.total}, {self.hits / self.total:.2%} ({low:.2%} to {high:.2%})"


class Score(NamedTuple):
    likeliest_is_right: Share  # of all frames, at any confidence
    right_orders: Share  # of the frames that show one of our gestures
    wrong_orders: Share  # of all frames
    orders_from_other_hands: Share  # of the frames that show an idle hand or another sign

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> Score:
        return cls(
            Share.of(reading.gesture == truth for truth, reading in answers),
            Share.of(reading.order == truth for truth, reading in answers if truth),
            Share.of(reading.order not in (None, truth) for truth, reading in answers),
            Share.of(reading.order is not None for truth, reading in answers if not truth),
        )


def table(title: str, groups: Mapping[str, Sequence[Answer]]) -> str:
    """Markdown, with a row for each group."""
    heading = [title, *(field.replace("_", " ").capitalize() for field in Score._fields)]
    rows = [[name, *map(str, Score.of(answers))] for name, answers in groups.items()]
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))
