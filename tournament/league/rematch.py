"""The runner's command that plays a league's match again."""

from __future__ import annotations

import shlex

import numpy as np

from tournament.league.entries import runner_argument, shown_path
from tournament.league.plans import League
from tournament.league.records import LeagueMatch
from tournament.match.rules import Rules

_FLAGS = {"steps": "-f", "team_size": "-p", "max_score": "-m", "graphics": "--graphics", "act_timeout": "--act_timeout"}


class Rematches:
    """The parts are public because the report joins them itself, which keeps it small."""

    def __init__(self, league: League) -> None:
        self.teams = {team.name: shlex.quote(runner_argument(team)) for team in league.teams}
        models = {team.name: dict(team.options).get("model") for team in league.teams}
        self.models = {name: shlex.join(["--model", shown_path(model)]) for name, model in models.items() if model}
        self._rules = league.plan.rules if league.plan else None

    def flags(self, match: LeagueMatch) -> str | None:
        """They are the same for all matches on one start. None if the settings are not known."""
        if self._rules is None:
            return None
        # Every digit counts, and argparse would take -1e-05 for a flag.
        words = ["--ball_location", *map(np.format_float_positional, match.puck), "--item_seed", str(match.item_seed)]
        for rule, flag in _FLAGS.items():
            if getattr(self._rules, rule) != getattr(Rules(), rule):
                words += [flag, str(getattr(self._rules, rule))]
        return " ".join(words)

    def command(self, match: LeagueMatch) -> str | None:
        red, blue = match.names
        if (flags := self.flags(match)) is None:
            return None
        model = self.models.get(red) or self.models.get(blue, "")
        return f"python -m tournament.runner {self.teams[red]} {self.teams[blue]} {flags} {model}".rstrip()
