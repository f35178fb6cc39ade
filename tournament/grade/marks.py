"""An agent's marks. These records are also what `--json` files and saved results hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from data.storage.files import check_version
from tournament import course
from tournament.course.findings import Cost, Finding

VERSION = 1


@dataclass
class OpponentMark:
    opponent: str
    scores: list[tuple[int, int]] = field(default_factory=list)  # the agent's goals, then the opponent's
    act_seconds: list[float] = field(default_factory=list)  # the agent's, in each match
    over_budget: int = 0  # matches in which it ran out of time
    message: str = ""  # why a match failed, which makes this mark 0

    @property
    def goals(self) -> int:
        return sum(ours for ours, _ in self.scores)

    @property
    def points(self) -> int:
        return course.mark(self.goals, len(self.scores)) if self.scores and not self.message else 0

    @property
    def line(self) -> str:
        if self.message:
            return "a match failed"
        scores = "  ".join(f"{ours}:{theirs}" for ours, theirs in self.scores)
        return f"{self.goals} goals scored in {len(self.scores)} games ({scores})"

    def to_json(self) -> dict[str, Any]:
        stored = {"opponent": self.opponent, "points": self.points, "scores": self.scores, "line": self.line}
        stored |= {"act_seconds": self.act_seconds, "over_budget": self.over_budget}
        return stored | ({"message": self.message} if self.message else {})

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> OpponentMark:
        scores = [(ours, theirs) for ours, theirs in stored["scores"]]
        times = stored.get("act_seconds", []), stored.get("over_budget", 0)
        return cls(stored["opponent"], scores, *times, stored.get("message", ""))


@dataclass
class Marksheet:
    name: str
    out_of: int
    is_estimate: bool = False  # from a few of the matches
    agent_type: str = ""  # empty if it did not load
    graphics: str | None = None  # of the frames that it saw
    opponents: list[OpponentMark] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    message: str = ""  # why the grader ended without a total, which makes the mark 0
    no_mark: str = ""  # why there can be no fair mark, through no fault of the agent

    @property
    def total(self) -> int | None:
        if self.no_mark:
            return None
        if self.message:
            return 0
        if self.is_estimate:
            return self._estimate(sum(mark.goals for mark in self._unfailed))
        return sum(mark.points for mark in self.opponents)

    @property
    def is_uncertain(self) -> bool:
        """An agent that never played has its 0 for certain, even in an estimate."""
        return self.is_estimate and bool(self.act_seconds) and not self.message

    @property
    def _unfailed(self) -> list[OpponentMark]:
        return [mark for mark in self.opponents if not mark.message]

    def _estimate(self, goals: float) -> int:
        """Pooled over the opponents. One by one, a game without a goal would cost all that three goals cannot repay."""
        games = sum(len(mark.scores) for mark in self._unfailed)
        return course.mark(goals, games) * len(self._unfailed) if games else 0

    def likely_totals(self) -> tuple[int, int]:
        """Round an estimate: the exact 95% interval, were goals a Poisson count."""
        from scipy.special import gammaincinv  # slow to import

        goals = sum(mark.goals for mark in self._unfailed)
        fewest, most = gammaincinv(goals, 0.025) if goals else 0, gammaincinv(goals + 1, 0.975)
        return self._estimate(fewest), self._estimate(most)

    @property
    def act_seconds(self) -> list[float]:
        return [seconds for mark in self.opponents for seconds in mark.act_seconds]

    @property
    def full_matches(self) -> int:
        """How many the course's whole schedule has."""
        return 2 * len(course.PUCK_STARTS) * self.out_of // course.POINTS

    def add_findings(self, findings: list[Finding]) -> None:
        self.findings = sorted(dict.fromkeys([*self.findings, *findings]), key=lambda finding: finding.cost.rank)

    def problems(self) -> list[Finding]:
        """All that its author should be told, the dearest first."""
        if self.message:
            return [Finding(Cost.FAILS, self.message), *self.findings]
        failures: dict[str, list[str]] = {}
        for mark in self.opponents:
            if mark.message:
                failures.setdefault(mark.message, []).append(mark.opponent)
        texts = (f"against {', '.join(opponents)}, {message}" for message, opponents in failures.items())
        return [*(Finding(Cost.FAILS, text) for text in texts), *self.findings]

    def to_json(self) -> dict[str, Any]:
        stored = {"version": VERSION, "name": self.name, "total": self.total, "out_of": self.out_of}
        stored |= {"is_estimate": self.is_estimate, "agent_type": self.agent_type, "graphics": self.graphics}
        stored["opponents"] = [mark.to_json() for mark in self.opponents]
        stored["findings"] = [{"cost": finding.cost.value, "text": finding.text} for finding in self.findings]
        return stored | {key: text for key, text in (("message", self.message), ("no_mark", self.no_mark)) if text}

    @classmethod
    def from_json(cls, stored: dict[str, Any], path: Path = Path("the marks")) -> Marksheet:
        """Release 0.1.0 wrote only the totals, the opponents and the message."""
        check_version(path, stored.get("version"), VERSION)
        optional = ("is_estimate", "agent_type", "graphics", "message", "no_mark")
        return cls(
            stored.get("name", path.stem),
            stored["out_of"],
            opponents=[*map(OpponentMark.from_json, stored["opponents"])],
            findings=[Finding(Cost(finding["cost"]), finding["text"]) for finding in stored.get("findings", ())],
            **{key: stored[key] for key in optional if key in stored},
        )
