"""A league in a terminal, within 100 columns."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tournament.league.knockout import Tie, round_name
from tournament.league.plans import League, Ranking
from tournament.league.standings import Standing
from tournament.league.wording import DECIDERS, findings, group_name

_WIDTH = 100
_FORFEITS = "Forfeits\nwon, lost"
_HEADINGS = {
    Ranking.RATING: ("W", "D", "L", "Goals", _FORFEITS, "Rating", "Scored a match"),
    Ranking.WINS: ("W", "D", "L", "Goals", "Difference", _FORFEITS, "Scored a match"),
}


def _console() -> Console:
    console = Console()
    console.width = min(console.width, _WIDTH) if console.is_terminal else _WIDTH
    return console


def _plain(text: str) -> Text:
    """A name may hold neither markup nor codes that steer the terminal."""
    return Text("".join(character if character.isprintable() else "?" for character in text))


def _cells(row: Standing) -> dict[str, str]:
    return {
        "W": str(row.wins),
        "D": str(row.draws),
        "L": str(row.losses),
        "Goals": f"{row.goals_for}:{row.goals_against}",
        "Difference": f"{row.goal_difference:+}",
        _FORFEITS: f"{row.wins_by_forfeit}, {row.forfeits}",
        "Rating": f"{row.rating:.0f}".replace("-0", "0"),
        "Scored a match": f"{row.scored:.2f}" if row.scored else "-",
    }


def print_table(
    standings: Iterable[Standing], ranking: Ranking = Ranking.RATING, places: dict[str, int] | None = None
) -> None:
    """With `places`, each row starts with the team's place in its group instead of its rank."""
    figures = (Column(heading, justify="right", no_wrap=True) for heading in _HEADINGS[ranking])
    rank, name = Column("#", justify="right", no_wrap=True), Column("Team", overflow="fold")
    table = Table(rank, name, *figures, box=None, pad_edge=False)
    for row in standings:
        cells, place = _cells(row), places[row.name] if places else row.rank
        table.add_row(str(place), _plain(row.name), *(cells[heading] for heading in _HEADINGS[ranking]))
    _console().print(table)


def _describe(tie: Tie) -> str:
    others = [name for name in tie.teams if name != tie.winner]
    if not others:
        return f"  {tie.winner} has a bye."
    winner, loser = tie.winner, others[0]
    score = f"wins {tie.record(winner).wins}:{tie.record(loser).wins}, goals {tie.goals(winner)}:{tie.goals(loser)}"
    return f"  {winner} beats {loser} {DECIDERS[tie.decided_by]} ({score})."


def print_league(league: League) -> None:
    console, ranking = _console(), league.plan.ranking if league.plan else Ranking.RATING
    for number, places in enumerate(league.groups):
        console.print(Text(group_name(number), "bold"))
        print_table([row for name in places for row in league.standings if row.name == name], ranking, places)
    if not league.groups:
        print_table(league.standings, ranking)
    for ties in league.bracket:
        console.print(Text(round_name(len(ties)), "bold"))
        for tie in ties:
            console.print(_plain(_describe(tie)))
    for finding in findings(league):
        console.print(_plain(finding))
