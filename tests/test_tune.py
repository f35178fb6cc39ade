import json
import re

import numpy as np
import pytest
from conftest import ROOT, write_agent
from hypothesis import given
from hypothesis import strategies as st

from agents.sight.sightings import CAMERA_BEHIND
from agents.sight.simulated import DetectorModel
from data.camera import Camera
from data.frames.datasets import index_episodes
from data.frames.splits import unspent
from data.support.errors import UserError
from tournament.engine.game import Controls, Game, Player
from tournament.entrants.sources import find_team
from tournament.league.organiser import Venue
from tournament.new.image.features import locate
from tournament.tune.declarations import Declarations
from tournament.tune.fitting import fit_camera
from tournament.tune.matches import Score
from tournament.tune.stand_in import WithSimulatedCamera, camera_at
from tournament.tune.variants import loaded
from tournament.tune.verdict import Verdict

SOURCE = '''# coding: {encoding}
"""Not one:
FAKE = 1.0  # tune 0 to 2
"""
# OLD = 3.0  # tune 1 to 5
café: float = {0}\t# où; tune -20 to 20
SPEED = 3.0  # tune this by hand
class Team:
    STEPS={1}  # steps, tune 0 to 500'''


def declare(tmp_path, source):
    (tmp_path / "constants.py").write_bytes(source if isinstance(source, bytes) else source.encode())
    return Declarations.read([tmp_path / "constants.py"])


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_writing_changes_only_the_numbers(tmp_path, encoding, ending):
    def saved(*numbers):
        return SOURCE.format(*numbers, encoding=encoding.removesuffix("-sig")).replace("\n", ending).encode(encoding)

    declared = declare(tmp_path, saved("9.", "6"))
    assert declared.present == {"café": 9.0, "STEPS": 6}
    declared.write(declared.rounded({"café": -12.3456, "STEPS": 120.4}))
    assert (tmp_path / "constants.py").read_bytes() == saved("-12.3", "120")


@given(st.floats(-1e6, 1e6), st.floats(1e-7, 1e6), st.floats(-1, 2))
def test_a_written_number_reads_back_as_the_one_that_was_played(tmp_path_factory, low, width, share):
    folder = tmp_path_factory.mktemp("agent")
    declared = declare(folder, f"\ufeffX = {low!r}  # tune {low!r} to {low + width!r}\n")
    played = declared.rounded({"X": low + share * width})
    declared.write(played)
    (read,) = Declarations.read([folder / "constants.py"]).constants
    assert (read.value, read.is_whole) == (played["X"], False)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("A = 2 * 3  # tune 1 to 9", "line 1: a constant to tune is one plain number"),
        ("A, B = 1, 2  # tune 1 to 9", "one plain number"),
        ("A = 2.0  # m; tune 1-9", "one plain number"),
        ("A = 2.0  # tune 9 to 1", "smaller number to a larger"),
        ("A = 12.0  # tune 1 to 9", "outside its range"),
        ("A = 1  # tune 0.5 to 2", "Write it as 1.0"),
        ("A = 1  # tune 0 to 2\nA = 1  # tune 0 to 2", "a name of its own"),
    ],
)
def test_a_faulty_declaration_is_named(tmp_path, line, complaint):
    with pytest.raises(UserError, match=complaint):
        declare(tmp_path, line)


def test_a_file_that_was_edited_meanwhile_is_left_alone(tmp_path):
    declared = declare(tmp_path, "A = 1  # tune 0 to 9\n")
    (tmp_path / "constants.py").write_text("A = 1  # tune 0 to 9\nB = 2\n")
    with pytest.raises(UserError, match="was edited"):
        declared.write({"A": 5})
    assert (tmp_path / "constants.py").read_text().endswith("B = 2\n")


def test_the_starter_and_the_papers_team_declare_constants():
    assert "RUN_UP" in Declarations.read((ROOT / "tournament/new/image").glob("*.py")).present
    with loaded(find_team("paper_agent_true")) as team:
        assert "WATCH_DISTANCE" in Declarations.read(team.python_files()).present


def test_equal_values_are_seldom_confirmed_and_better_ones_usually_are():
    rng = np.random.default_rng(0)

    def is_confirmed(mean_after):
        before, after = ([Score(goals, 0, "") for goals in rng.poisson(mean, 24)] for mean in (3, mean_after))
        return Verdict({}, before, after, 600, 0.0).is_confirmed

    assert np.mean([is_confirmed(3) for _ in range(400)]) < 0.05
    assert np.mean([is_confirmed(5.5) for _ in range(100)]) > 0.9


def test_a_winner_that_forfeits_is_no_better():
    assert not Verdict({}, [Score(0, 0, "")] * 2, [Score(9, 0, ""), Score(0, 3, "it crashed")], 600, 0.0).did_better


# It plays as the paper's team does if it drives at all. That depends on the constant only through another one.
TOP = """
from agents.teams import paper_true
THROTTLE = 0.5  # tune 0 to 1
DRIVES = THROTTLE > 0.5
"""
ACT = """
if self.step == 1:
    self.team = paper_true.Team()
    self.team.new_match(arguments[0][0]["kart"]["player_id"] % 2, 2)
return self.team.act(*arguments) if DRIVES else []
"""


def test_it_finds_better_values_resumes_and_writes_them(cli, tmp_path):
    file = write_agent(tmp_path / "mine", ACT, top=TOP) / "__init__.py"
    original = file.read_text()
    write_agent(tmp_path / "leaves", 'return [{"acceleration": self.step < 25, "steer": 1}] * 2')
    flags = "mine", "--opponents", "leaves", "-f", 100, "--trials", 2, "--test_games", 4, "-o", "run", "-j", 1
    first = cli("tournament.tune", *flags).stdout
    result = json.loads((tmp_path / "run/result.json").read_text())
    assert result["present"]["scored"]["value"] == 0 < result["gain"]["value"]
    assert file.read_text() == original
    saved = (tmp_path / "run/matches/results.sqlite").read_bytes()
    second = cli("tournament.tune", *flags, "--write").stdout
    assert (tmp_path / "run/matches/results.sqlite").read_bytes() == saved, "nothing was played again"
    assert re.findall("Gain.*", first) == re.findall("Gain.*", second)
    assert file.read_text() == original.replace("THROTTLE = 0.5", f"THROTTLE = {result['values']['THROTTLE']}")
    assert [kept.read_text() for kept in (tmp_path / "run/replaced").iterdir()] == [original]
    assert "other settings" in cli("tournament.tune", *flags, status=1).stderr


def test_an_agent_that_fails_as_it_is_is_an_error(cli, tmp_path):
    write_agent(tmp_path / "mine", "return 1 / 0", top="A = 1  # tune 0 to 9")
    assert "ZeroDivisionError" in cli("tournament.tune", "mine", "-j", 1, status=1).stderr


def test_the_simulated_view_is_the_engines(frames):
    errors = []
    for label in unspent(index_episodes([frames], frames), {}):
        real = Camera.from_state(label)
        position, looking = complex(*real.position[::2]), complex(*real.view[:3:2, 2])
        is_slow = abs(position - complex(*label["pose"][:2])) < CAMERA_BEHIND + 0.1  # labels hold no speed
        if is_slow and label["puck_pixels"] > 20 and label["depth"] > 8:
            ours = camera_at(position, looking / abs(looking), speed=0)
            errors.append(ours.project(np.array(label["puck"]))[0] - label["centre"])
            assert ours.projection == pytest.approx(real.projection, abs=0.01)
    across, down = np.transpose(errors)
    assert len(errors) > 30 and np.median(abs(across)) < 0.5
    assert abs(np.median(down)) < 1.5  # the real camera also nods as the kart speeds up and brakes, and ours does not


class Watcher:
    """Places the puck as the image starter does."""

    def new_match(self, team, num_players):
        self.side, self.seen = 1 - 2 * team, []

    def act(self, player_state, player_image):
        for pixel, player in zip(self.find_puck(player_image), player_state):
            self.seen.append(pixel and locate(pixel, player["camera"], self.side).position * self.side)


@pytest.mark.parametrize("side", [0, 1])
def test_an_agent_finds_the_puck_through_a_simulated_camera_only_when_it_is_ahead(side):
    watcher = Watcher()
    team = WithSimulatedCamera(watcher, DetectorModel(0, 500, 1e-4, 0, 0, 0))
    team.new_match(side, 2)
    ahead, behind = (5 + z * (1 - 2 * side) for z in (-35j, -62j))
    with Game([Player("wilber")] * 4) as game:
        for puck in (ahead, behind):
            game.place_puck(puck)
            for _ in range(10):
                game.step([Controls()] * 4)
            now = game.snapshot()
            team.act(now.team_state(side), now.team_state(1 - side), now.soccer_state())
    assert watcher.seen[:2] == pytest.approx([ahead, ahead], abs=0.3)
    assert watcher.seen[2:] == [None, None]


# The shipped detector behind a student's `find_puck`, which then drops half of its finds.
FINDS_HALF = """
import numpy as np
from vision.detector import Detector
class Team:
    agent_type = "image"
    def new_match(self, team, num_players):
        self.detector = Detector()
    def find_puck(self, player_image):
        found = self.detector(np.stack(player_image))
        return [tuple(found.on_screen[0]) if found.found[0] else None, None]
"""


def test_the_camera_is_fitted_to_the_agents_own_detector(tmp_path, frames, monkeypatch):
    drawn = unspent(index_episodes([frames], tmp_path), {}).thinned(200)
    monkeypatch.setattr("tournament.tune.fitting._draw_frames", lambda *_: drawn)
    (write_agent(tmp_path / "half") / "__init__.py").write_text(FINDS_HALF)
    chances = []
    for agent in ("paper_agent", str(tmp_path / "half")):
        with loaded(find_team(agent)) as team:
            chances.append(fit_camera(team, 200, "fast", Venue(tmp_path)).chance_of_finding(np.array(15.0)))
    assert chances[0] > 0.75 and 0.3 < chances[1] / chances[0] < 0.7


def test_an_image_agent_without_find_puck_is_told_what_to_do(tmp_path):
    agent = find_team(str(write_agent(tmp_path / "mine", kind="image")))
    with loaded(agent) as team, pytest.raises(UserError, match="--camera real"):
        fit_camera(team, 40, "fast", Venue(tmp_path))
