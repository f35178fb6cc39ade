import shutil
import sys

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from torch.utils.tensorboard import SummaryWriter

from data.support.errors import UserError
from tournament.entrants.sources import find_team
from tournament.league.competition import play_league
from tournament.league.organiser import Venue
from tournament.league.outputs import write_reports
from tournament.league.plans import Plan
from tournament.match.rules import Rules
from tournament.plot import __main__ as command
from tournament.plot import curves, maps
from tournament.plot.tracks import tracks_in_league

RECORDING = ROOT / "tests/stored/recording.pkl"


@pytest.fixture
def plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["plot", *map(str, arguments)])
        command.main()

    return run


def write_run(folder, losses, first_epoch=1):
    with SummaryWriter(folder / "curves", filename_suffix=str(first_epoch)) as writer:
        for epoch, loss in enumerate(losses, first_epoch):
            writer.add_scalar("loss/total", loss, epoch)
            writer.add_scalar("seconds", 5, epoch)
    (folder / "settings.json").write_text('{"epochs": 4}')
    return folder


def test_curves_of_resumed_runs_are_compared(plot, tmp_path):
    write_run(tmp_path / "a", [9, 8, 7])
    write_run(tmp_path / "a", [4, 3], first_epoch=3)
    write_run(tmp_path / "$\\b$", np.linspace(9, 1, 500))
    runs = {name: curves.read_curves(tmp_path / name / "curves") for name in ("a", "$\\b$")}
    (axes,) = curves.draw_curves(runs, curves.chosen_names(runs, ["loss"]), curves.step_unit(tmp_path / "a")).axes
    assert axes.lines[0].get_xydata().tolist() == [[1, 9], [2, 8], [3, 4], [4, 3]]
    assert (axes.get_title(), axes.get_xlabel(), len(axes.lines)) == ("loss: total", "epochs", 3)
    plot(*runs, "-o", "curves.pdf")
    assert (tmp_path / "curves.pdf").read_bytes().startswith(b"%PDF")


def test_a_team_attacks_to_the_right_from_either_side(plot, tmp_path):
    teams = [find_team("idle_agent"), find_team("state_agent_0_1")]
    league = play_league(teams, Plan(1, rules=Rules(max_score=2)), Venue(tmp_path / "league"))
    write_reports(league, tmp_path / "league")
    ours, idle = tracks_in_league(tmp_path / "league", None)
    assert (ours.name, len(ours.shots)) == ("state_agent_0_1", 2 * league.standing("state_agent_0_1").statistics.shots)
    assert all(shot.position.real > 0 < shot.velocity.real for shot in ours.shots)
    heat = maps.heat_of(idle.karts)
    assert heat[:, :30].sum() / 100 == pytest.approx(100, abs=1)  # per cent, all of it by its own goal
    plot("league", "--teams", "state_agent_0_1", "-o", "one.png")
    plot(RECORDING, "--show", "shots", "heat", "-o", "two.png")
    one, two = Image.open(tmp_path / "one.png"), Image.open(tmp_path / "two.png")
    assert one.width > two.width
    assert one.height < two.height


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere", "does not exist"),
        (".", "neither a training run"),
        ("old", "no replays"),
        ("run -o figure.docx", "must end in"),
        ("run --show reward", "loss/total, seconds"),
        ("run match.png", "one command each"),
        ("match.png -o match.png", "this command needs"),
        ("match.png --teams nobody", "no team 'nobody'"),
        ("match.png --show loss", "paths, shots, heat"),
    ],
)
def test_mistakes_are_named(plot, tmp_path, arguments, cause):
    write_run(tmp_path / "run", [1])
    shutil.copy(RECORDING, tmp_path / "match.png")
    shutil.copytree(ROOT / "tests/stored/league", tmp_path / "old")
    with pytest.raises(UserError, match=cause):
        plot(*arguments.split())
