"""What can be wrong with a submission, by what it costs."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from data.support.errors import UserError

_MOST_LISTED = 4


class Cost(str, Enum):
    FAILS = "fails"  # the course's local grader marks it 0
    NOT_PORTABLE = "not_portable"  # that grader marks it here, but not once it is handed in
    BREAKS_RULE = "breaks_rule"  # that grader marks it, but the assignment forbids it
    NOTE = "note"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]

    @property
    def rank(self) -> int:
        """The dearest sorts first."""
        return list(Cost).index(self)


_HEADINGS = {
    Cost.FAILS: "The course's grader would mark it 0",
    Cost.NOT_PORTABLE: "It plays here, but may get 0 once handed in",
    Cost.BREAKS_RULE: "It breaks a written rule, which the local grader does not test",
    Cost.NOTE: "Note",
}


class Finding(NamedTuple):
    cost: Cost
    text: str  # what is wrong, and what to change

    def __str__(self) -> str:
        return f"{self.cost.heading}: {self.text}"


class CannotTell(UserError):
    """The course's grader might mark this agent, but we cannot play it as that would. That is no mark, and not 0."""


def listed(names: Sequence[str]) -> str:
    """The first few, for a message."""
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more or "nothing"
