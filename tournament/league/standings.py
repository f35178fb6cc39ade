"""From match results to the table."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from tournament.league import statistics
from tournament.league.tracking import ACTIONS

# Each statistic of style is one total over another.
STYLE = {
    "touches": ("touches", "played"),
    "shots": ("shots", "played"),
    "shot_accuracy": ("on_target", "shots"),
    "own_goals": ("own_goals", "played"),
    "territory": ("attacking_steps", "play_steps"),
    "stuck": ("stuck_steps", "kart_steps"),
    **{action: (action, "kart_steps") for action in ACTIONS},
}
_COUNTS = ("matches", "wins", "draws", "losses", "forfeits", "wins_by_forfeit", "goals_for", "goals_against")


def outcome(result: dict[str, Any], side: int) -> str:
    """A forfeit is a loss even when the other team forfeits too."""
    lead = result["score"][side] - result["score"][1 - side]
    return "losses" if lead < 0 or result["teams"][side]["status"] != "ok" else "wins" if lead else "draws"


def _plain(estimate: statistics.Estimate | None) -> dict[str, float] | None:
    return estimate._asdict() if estimate else None


class Standings:
    def __init__(self) -> None:
        self.matches: list[dict[str, Any]] = []
        self._totals: dict[str, Counter[str]] = defaultdict(Counter)
        self._points: dict[tuple[str, str], float] = defaultdict(float)
        # For a team, opponent and start, without forfeits: matches, steps, and goals for and against.
        self._pairs: dict[str, dict[tuple[str, int], np.ndarray]] = defaultdict(
            lambda: defaultdict(lambda: np.zeros(4))
        )

    def add(self, result: dict[str, Any]) -> None:
        teams = result["teams"]
        played = all(team["status"] == "ok" for team in teams)
        for side, team in enumerate(teams):
            name, opponent, ending = team["name"], teams[1 - side]["name"], outcome(result, side)
            scored, conceded = result["score"][side], result["score"][1 - side]
            totals, tracked = self._totals[name], team.pop("totals")
            totals.update(
                {
                    "matches": 1,
                    ending: 1,
                    "forfeits": team["status"] != "ok",
                    "wins_by_forfeit": ending == "wins" and not played,
                    "goals_for": scored,
                    "goals_against": conceded,
                }
            )
            if played:
                totals.update({"played": 1, "steps": result["steps"], "act_ms": 1000 * team["act_seconds"], **tracked})
            self._points[name, opponent] += {"wins": 1, "draws": 0.5, "losses": 0}[ending]
            self._pairs[name][opponent, result["start"]] += played * np.array([1, result["steps"], scored, conceded])
        self.matches.append(result)

    def _row(self, name: str, rating: statistics.Estimate) -> dict[str, Any]:
        totals = self._totals[name]
        matches, steps, scored, conceded = np.array(list(self._pairs[name].values())).T
        counts = {key: int(totals[key]) for key in _COUNTS}
        estimates = {
            "rating": rating,
            **{
                f"{word}_rate": statistics.share(counts[key], counts["matches"])
                for word, key in (("win", "wins"), ("draw", "draws"), ("loss", "losses"))
            },
            "scored": statistics.ratio(scored, matches),
            "conceded": statistics.ratio(conceded, matches),
            "scored_per_1200": statistics.ratio(1200 * scored, steps),
        }
        ratios = {"act_ms": ("act_ms", "steps")} | STYLE
        style = {key: totals[top] / totals[bottom] if totals[bottom] else None for key, (top, bottom) in ratios.items()}
        return {"name": name, **counts, **{key: _plain(value) for key, value in estimates.items()}, "statistics": style}

    def summary(self) -> dict[str, Any]:
        names = list(self._totals)
        points = np.array([[self._points[name, other] for other in names] for name in names])
        rows = sorted(
            map(self._row, names, statistics.ratings(points)),
            key=lambda row: (-round(row["rating"]["value"], 6), row["name"]),
        )
        styled = [row for row in rows if self._totals[row["name"]]["played"]]
        styles = np.array([[row["statistics"][key] or 0 for key in STYLE] for row in styled])
        similarity = {
            "teams": [row["name"] for row in styled],
            "cosine": statistics.cosine_similarity(styles).tolist() if styled else [],
        }
        teams = (team for result in self.matches for team in result["teams"])
        told = Counter(
            (team["name"], text) for team in teams for text in (team.get("message"), *team.get("notices", ())) if text
        )
        problems = [{"team": name, "matches": count, "message": text} for (name, text), count in sorted(told.items())]
        return {
            "version": 1,
            "standings": rows,
            "similarity": similarity,
            "problems": problems,
            "matches": self.matches,
        }
