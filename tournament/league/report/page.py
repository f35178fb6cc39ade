"""Puts a league's data, the report's script and the replay viewer into one page."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from data.storage.files import atomic_write
from data.support.names import prose_and_code
from tournament.league import replays, wording
from tournament.league.knockout import Tie, round_name
from tournament.league.plans import League, Ranking
from tournament.league.records import LeagueMatch
from tournament.league.rematch import Rematches
from tournament.league.standings import problems_of
from tournament.replay.page import viewer_html
from tournament.replay.web import templates

_SCRIPTS = (
    "league",
    "widgets",
    "tables",
    "columns",
    "standings",
    "grid",
    "matches",
    "team",
    "styles",
    "bracket",
    "main",
)


def _matches(league: League, team_number: dict[str, int]) -> dict[str, Any]:
    """As lists in league.js's order, with each repeated text given once, so that 10,000 take under a megabyte."""
    rematches = Rematches(league)
    texts: dict[str | tuple[str, ...] | None, int] = {None: 0}

    def text(content: str | tuple[str, ...] | None) -> int:
        return texts.setdefault(content, len(texts))

    def row(match: LeagueMatch) -> list[Any]:
        result = match.result
        faults = [text(tuple(prose_and_code(team.fault))) if team.forfeited else 0 for team in result.teams]
        clip = match.replay and Path(match.replay).stem
        teams = [team_number[name] for name in match.names]
        return [teams, result.score, faults, result.steps, text(match.stage.value), text(rematches.flags(match)), clip]

    rows = [row(match) for match in league.matches]
    return {"matches": rows, "texts": list(texts), "arguments": rematches.teams, "models": rematches.models}


def _bracket(league: League) -> list[dict[str, Any]]:
    match_number = {id(match): number for number, match in enumerate(league.matches)}

    def described(tie: Tie) -> dict[str, Any]:
        matches = [match_number[id(match)] for match in tie.matches]
        return tie.to_json() | {"how": wording.DECIDERS[tie.decided_by], "matches": matches}

    return [{"name": round_name(len(ties)), "ties": [described(tie) for tie in ties]} for ties in league.bracket]


def _data(league: League) -> dict[str, Any]:
    ranked = [row.name for row in league.standings]
    names = list(dict.fromkeys([*ranked, *(name for match in league.matches for name in match.names)]))
    similarity = league.similarity()
    return {
        "names": names,
        "standings": [row.to_json() for row in league.standings],
        "byWins": league.plan is not None and league.plan.ranking is Ranking.WINS,
        "groups": [
            {"name": wording.group_name(number), "places": list(places.items())}
            for number, places in enumerate(league.groups)
        ],
        "bracket": _bracket(league),
        "similarity": {"teams": similarity.teams, "cosine": np.round(similarity.cosine, 2).tolist()},
        "problems": [
            problem._asdict() | {"message": prose_and_code(problem.message)} for problem in problems_of(league.matches)
        ],
        **_matches(league, {name: number for number, name in enumerate(names)}),
    }


def write_page(league: League, path: Path) -> None:
    environment = templates(Path(__file__).parent)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    teams, matches = len(league.standings), len(league.matches)
    page = environment.get_template("report.html").render(
        size=f"{wording.counted(teams, 'team')}, {wording.counted(matches, 'match', 'matches')}",
        description=wording.description(league),
        findings=wording.findings(league),
        left_out=league.left_out,
        left_out_warning=wording.left_out_warning(league),
        data=_data(league),
        scripts=["dom.js", *(f"{name}.js" for name in _SCRIPTS)],
        viewer=viewer_html(folder=replays.FOLDER),
    )
    with atomic_write(path) as file:
        file.write(page.encode(errors="backslashreplace"))
