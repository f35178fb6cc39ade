"""The names that scripts written for the course's kit import."""

import pickle
import shutil
import sys
import time

import imageio_ffmpeg
import pytest
import torch
from conftest import run, write_agent

from tournament.__main__ import find_commands
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import find_team
from tournament.match import loop
from tournament.match.rules import Rules
from tournament.runner import AIRunner, Match, MatchException, TeamRunner
from tournament.utils import BaseRecorder, DataRecorder, StateRecorder, VideoRecorder, load_recording


class Learner:
    agent_type = "state"

    def __init__(self, on_step=lambda: None):
        self.weight, self.on_step = torch.ones(1, requires_grad=True), on_step

    def new_match(self, team, num_players):
        return ["kiki"]

    def act(self, player_state, opponent_state, soccer_state):
        self.on_step()
        return [{"acceleration": self.weight / 2}]


def test_a_script_plays_the_same_match_as_the_runner():
    recorder, steps = DataRecorder(), []
    start = {"initial_ball_location": [1, 0], "initial_ball_velocity": [0, 2]}
    score = Match().run(TeamRunner("striker_agent"), AIRunner(), 2, 400, max_score=1, record_fn=recorder, **start)
    with controller_for(find_team("striker_agent")) as red, controller_for(find_team("AI")) as blue:
        result = loop.Match.between(red, blue, Rules(400, 2, 1, (1, 0), (0, 2))).play([steps.append])
    assert score == list(result.score)
    assert [frame["soccer_state"]["ball"]["location"] for frame in recorder.data()] == [s.snapshot.puck for s in steps]


def test_recorders_combine_and_keep_what_the_agent_returned(tmp_path):
    class Own(BaseRecorder):
        def __call__(self, team1_state, team2_state, soccer_state, actions, team1_images=None, team2_images=None):
            seen.append(team1_images)

    learner, data, seen = Learner(), DataRecorder(), []
    recorder = None & data & StateRecorder(str(tmp_path / "m.pkl")) & VideoRecorder(str(tmp_path / "m.mp4")) & Own()
    assert Match().run(AIRunner(), TeamRunner(learner), 2, 4, record_fn=recorder) == [0, 0]
    data.data()[0]["actions"][1]["acceleration"].backward()
    assert learner.weight.grad == 0.5 and seen == [None] * 4
    frames = list(load_recording(str(tmp_path / "m.pkl")))
    assert [list(frame) for frame in frames] == [["team1_state", "team2_state", "soccer_state", "actions"]] * 4
    assert frames[3]["actions"] == [{}, {"acceleration": torch.tensor([0.5])}, {}, {}]
    assert frames[3]["actions"][1]["acceleration"].requires_grad
    assert pickle.loads((tmp_path / "m.pkl").read_bytes())["team2_state"][1]["kart"]["name"] == "Kiki"
    del recorder
    assert imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "m.mp4"))[0] == 4


def test_a_failure_raises_and_the_next_match_plays():
    match, broken = Match(), TeamRunner(Learner(lambda: 1 / 0))
    with pytest.raises(MatchException) as failure:
        match.run(AIRunner(), broken)
    assert failure.value.score == [3, 0] and "ZeroDivisionError" in failure.value.msg2
    with pytest.raises(MatchException, match="There is no team"):
        match.run(TeamRunner("nobody"), AIRunner())
    data = DataRecorder()
    match.run(TeamRunner(Learner(lambda: time.sleep(0.01))), AIRunner(), max_frames=3, record_fn=data, timeout=0.005)
    assert [bool(frame["actions"][0]) for frame in data.data()] == [True, False, False]


def test_teams_of_one_name_share_a_process(tmp_path):
    for owner, steer in (("a", 0.25), ("b", 0.5), ("c", 0.75)):
        act, top = "return [{'steer': STEER}]", "from state_agent.tuning import STEER"
        (write_agent(tmp_path / owner / "state_agent", act, top=top) / "tuning.py").write_text(f"STEER = {steer}")
    names = [
        tmp_path / "a",
        str(tmp_path / "b/state_agent"),
        shutil.make_archive(tmp_path / "c", "zip", tmp_path / "c"),
    ]
    runners = [TeamRunner(name) for name in names]
    del sys.modules["state_agent"], sys.modules["state_agent.tuning"]
    for runner, steer in zip(runners, (0.25, 0.5, 0.75)):
        runner.new_match(0, 1)
        assert runner.act([], [], {}) == [{"steer": steer}]


def test_a_script_with_graphics_gets_every_camera(tmp_path):
    write_agent(tmp_path / "image_agent", "assert arguments[1][0].shape == (300, 400, 3)", kind="image")
    (tmp_path / "script.py").write_text("""
from tournament.runner import AIRunner, Match, TeamRunner
from tournament.utils import DataRecorder
recorder = DataRecorder(record_images=True)
Match(use_graphics=True, graphics="fast").run(TeamRunner("image_agent"), AIRunner(), 1, 3, record_fn=recorder)
print(len({frame[f"team{n}_images"][0].tobytes() for frame in recorder.data() for n in (1, 2)}))
print(Match().run(AIRunner(), AIRunner(), max_frames=2))
""")
    assert run("script", cwd=tmp_path).stdout.splitlines()[-2:] == ["6", "[0, 0]"]


def test_the_commands_are_listed(cli):
    commands = dict(find_commands())
    assert commands["tournament.runner"] == "Play a match of ice hockey between two teams"
    assert {"tournament.league", "tournament.selfplay.choose", "vision.train"} <= commands.keys()
    assert all(commands.values())
    assert len(cli("tournament").stdout.splitlines()) == len(commands) + 2
