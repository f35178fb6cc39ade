import importlib
import itertools
import sys

import numpy as np
import pytest
import torch
from conftest import ENVIRONMENT, run

from agents.world import CONTROLS
from data.recordings import read_recording, recording_writer
from data.support.errors import UserError
from tournament.imitate.cloning import Cloner, Examples, examples_of
from tournament.imitate.demonstrations import recorded_demonstrations
from tournament.new.__main__ import main as new
from tournament.own.driver import OwnDriver
from tournament.own.package import load_agent
from tournament.own.runs import run_folder
from tournament.own.states import state_of
from tournament.selfplay import own
from tournament.selfplay.__main__ import _AGENTS_DEFAULTS
from tournament.selfplay.settings import Settings
from tournament.selfplay.trainer import Trainer

pytestmark = pytest.mark.filterwarnings("ignore:.*deprecated")
NUMBERS = itertools.count()


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """On a busy machine, torch's threads spend their time waiting for each other."""
    threads = torch.get_num_threads()
    monkeypatch.setitem(ENVIRONMENT, "OMP_NUM_THREADS", "1")
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def starter(tmp_path, monkeypatch):
    """Makes a state starter, with one piece of one file's text replaced. Each has a new name, as Python keeps them."""

    def make(file=None, old="", replacement=""):
        first, folder = (tmp_path / f"state_{next(NUMBERS)}" for _ in range(2))
        monkeypatch.setattr(sys, "argv", ["new", str(first)])
        new()
        first.rename(folder)
        if file:
            assert old in (text := (folder / file).read_text())
            (folder / file).write_text(text.replace(old, replacement))
        return folder

    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return make


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    run("tournament.runner", "AI", "striker_agent", "-f", 400, "-m", 9, "-s", "match.pkl", cwd=folder)
    return folder / "match.pkl"


def test_the_trainers_show_a_policy_the_state_that_it_plays_by(starter, recording):
    agent, frames = load_agent(starter()), list(read_recording(recording))
    (demonstration,) = recorded_demonstrations([recording], None)  # the AI's side is unknown
    assert demonstration.side == 1
    ours, read_state = state_of(demonstration.scene()), importlib.import_module(f"{agent.name}.state").read_state
    pucks = [frame["soccer_state"]["ball"]["location"] for frame in frames]
    for step, frame in enumerate(frames):
        theirs = read_state(1, frame["team2_state"], frame["team1_state"], pucks[step], pucks[max(step - 1, 0)])
        assert theirs.keys() == ours.keys()
        assert all(torch.allclose(theirs[key], ours[key][2 * step : 2 * step + 2], atol=1e-3) for key in ours)


def test_a_clone_plays_the_experts_controls_from_its_saved_file(starter, recording):
    torch.manual_seed(0)
    agent, (demonstration,) = load_agent(starter()), recorded_demonstrations([recording], "blue")
    team_class, usable = importlib.import_module(agent.name).Team, demonstration.is_usable()

    def agreement():
        team, frames = team_class(), read_recording(recording)
        team.new_match(1, 2)
        played = [team.act(frame["team2_state"], frame["team1_state"], frame["soccer_state"]) for frame in frames]
        controls = np.array([[[action[name] for name in CONTROLS] for action in step] for step in played])
        return np.isclose(controls, demonstration.controls).all(-1)[usable].mean()

    before, cloner, examples = agreement(), Cloner(agent), Examples.joined(examples_of(agent, demonstration))
    for rate in (1e-2, 7e-3, 5e-3, 2e-3):
        cloner.train_epoch(examples, rate)
    agent.save(agent.folder / "network.pt")
    assert before < 0.5 and agreement() > 0.9


def test_only_a_persons_karts_are_learned_from(recording, tmp_path):
    with recording_writer(tmp_path / "play.pkl") as write:
        for frame in itertools.islice(read_recording(recording), 20):
            marks = {"team1_is_person": [False, False], "team2_is_person": [False, True]}
            write(frame | marks | {"actions": [{"steer": np.array([0.5])}] * 4})
    (demonstration,) = recorded_demonstrations([tmp_path / "play.pkl"], None)
    assert demonstration.side == 1 and demonstration.is_usable().sum(0).tolist() == [0, 20]


SCORES = "return self.scores(self.hidden(features))"
MISTAKES = [
    ("network.py", SCORES, "return self.hidden(features)", r"returns a tensor of the shape \(37, 192\)"),
    ("network.py", SCORES, "return self.scores(features)", "cannot be multiplied"),
    ("network.py", SCORES, "return self.scores(self.hidden(features)).detach()", "no gradient"),
    ("network.py", SCORES, "return self.scores(self.hidden(features)) / WIDTH", "TorchScript cannot compile"),
    ("network.py", SCORES, "return (lambda x: self.scores(x))(self.hidden(features))", "TorchScript cannot compile"),
    ("network.py", SCORES, "return self.scores(", "SyntaxError"),
    ("features.py", "[flags], 1)", "[flags / flags], 1)", "NaN or infinity in column"),
    ("policy.py", ".argmax(1)", ".argmin(1)", "not return the controls of the best moves"),
]


@pytest.mark.parametrize(("file", "old", "replacement", "cause"), MISTAKES)
def test_a_mistake_is_named_with_its_line_and_the_contract(starter, file, old, replacement, cause):
    folder = starter(file, old, replacement)
    (line,) = [n for n, text in enumerate((folder / file).read_text().splitlines(), 1) if replacement in text][-1:]
    with pytest.raises(UserError, match=rf"(?s){file}, line {line}: .*{cause}.*The contract"):
        load_agent(folder)


def test_unknown_karts_and_moves_out_of_range_are_refused(starter):
    with pytest.raises(UserError, match="KARTS must be.*mario"):
        load_agent(starter("player.py", '["wilber", "wilber"]', '["mario"]'))
    with pytest.raises(UserError, match="move 15.*out of range"):
        load_agent(starter("moves.py", '{"rescue": 1}', '{"acceleration": -1}'))


def test_self_play_trains_the_students_network_in_their_karts(starter, tmp_path):
    agent = load_agent(starter("player.py", '["wilber", "wilber"]', '["puffy", "kiki"]'))
    before = agent.policy.network.scores.weight.clone()
    trainer = Trainer(Settings(matches=64), tmp_path / "run", agent=agent)
    assert isinstance(trainer.learner.driver, OwnDriver)
    assert trainer.arena.karts["mass"][:, :2].mean(0) == pytest.approx([350, 210], abs=1)
    trainer.train_round()
    trainer.save()
    saved = torch.jit.load(tmp_path / "run/policy.pt").network.scores.weight
    assert torch.equal(saved, agent.policy.network.scores.weight) and not torch.equal(saved, before)


def test_weights_for_other_features_are_set_aside_and_kept(starter, tmp_path):
    agent = load_agent(starter("features.py", " + [flags], 1)", ", 1)"))
    earlier = (agent.folder / "network.pt").read_bytes()
    assert "from nothing, because" in own.begin(tmp_path / "run", agent)
    agent.save(tmp_path / "run/best.pt")
    agent.install(tmp_path / "run/best.pt", tmp_path / "run")
    assert (tmp_path / "run/replaced-1.pt").read_bytes() == earlier != (agent.folder / "network.pt").read_bytes()
    with pytest.raises(UserError, match="inside the agent"):
        run_folder(agent, "selfplay", agent.folder / "run", lambda run: False)


def test_from_an_expert_to_a_trained_agent(starter, cli, tmp_path):
    folder = starter()
    untrained, few = (folder / "network.pt").read_bytes(), ("--agent", folder, "--test_games", 1, "--opponents", "AI")
    assert "cannot be imitated" in cli("tournament.imitate", "AI", *few, status=1).stderr
    shown = cli(
        "tournament.imitate", "striker_agent", "--rounds", 1, "--games", 1, "--epochs", 1, "-f", 30, *few
    ).stdout
    assert "DAgger 1 of 1: 108 examples" in shown and "striker_agent (expert)" in shown and " clone " in shown
    clone = (folder / "network.pt").read_bytes()
    assert "The best is" in cli("tournament.selfplay", "--samples", 0.006, "--matches", 64, *few).stdout
    run, agent = tmp_path / "runs" / folder.name / "selfplay-1", load_agent(folder)
    assert (run / "start.pt").read_bytes() == clone != untrained
    assert (run / "best.pt").read_bytes() == (folder / "network.pt").read_bytes()
    # More samples go on with that run, and another network or setting does not.
    settings = _AGENTS_DEFAULTS | {"samples": 1.0, "matches": 64}
    assert own.resumes(run, agent, Settings(**settings)) and not own.resumes(run, agent, Settings(**settings, seed=1))
    (folder / "network.pt").write_bytes(untrained)
    assert not own.resumes(run, agent, Settings(**settings))
