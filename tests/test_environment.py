import re
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
import torch
from conftest import ENVIRONMENT, ROOT
from pettingzoo.test import parallel_api_test, parallel_seed_test

from agents.driver.moves import BASIC_MOVES
from agents.driver.policy import Policy, save_policy
from data.recordings import read_recording
from tournament.environment.hockey import HockeyEnv

VARIANTS = [{}, {"against_ai": True}, {"drill": "wall"}, {"observation": "pixels", "graphics": "fast", "team_size": 1}]


@pytest.mark.parametrize("variant", VARIANTS)
def test_pettingzoos_own_checks(variant):
    with closing(HockeyEnv(max_steps=12, **variant)) as env:
        parallel_api_test(env, 15)
        assert env.observation_space("red_0").contains(env.reset()[0]["red_0"])
    parallel_seed_test(lambda: HockeyEnv(max_steps=12, **variant), 10)


def returns(env, choose, episodes):
    totals = []
    for episode in range(episodes):
        observations, _ = env.reset(seed=0 if episode == 0 else None)
        while env.agents:
            observations, rewards, *_ = env.step({agent: choose(seen) for agent, seen in observations.items()})
        totals.append(rewards["red_0"])
    return totals


def test_the_shipped_driver_scores_in_the_empty_goal_drill():
    policy = Policy(ROOT / "agents/teams/release_0_1.state.npz")
    with closing(HockeyEnv(drill="empty_goal", max_steps=150)) as env:
        assert returns(env, lambda seen: policy(seen).argmax(), 4) == [1] * 4


def test_an_undefended_shot_is_a_goal_against():
    with closing(HockeyEnv(drill="defend", team_size=1, max_steps=60)) as env:
        assert returns(env, lambda _: BASIC_MOVES.index("back"), 3) == [-1] * 3


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="drill must be one of"):
        HockeyEnv(drill="penalty")
    with closing(HockeyEnv(team_size=1)) as env:
        with pytest.raises(ValueError, match="Call reset"):
            env.step({})
        env.reset()
        assert env.step({"red_0": torch.tensor(3), "blue_0": np.int64(0)})[1] == {"red_0": 0, "blue_0": 0}
        for wrong in ({"blue_0": 14}, {"blue_0": 2.7}, {"blu_0": 1}):
            with pytest.raises(ValueError, match="blue_0 needs"):
                env.step({"red_0": 0, **wrong})


def test_a_saved_network_gives_torchs_answers(tmp_path):
    network = torch.nn.Sequential(torch.nn.Linear(80, 9), torch.nn.Tanh(), torch.nn.Linear(9, 14)).requires_grad_(False)
    save_policy(tmp_path / "tanh.npz", [(layer.weight, layer.bias) for layer in network[::2]], "tanh")
    inputs = torch.linspace(-3, 3, 160).view(2, 80)
    assert Policy(tmp_path / "tanh.npz")(inputs.numpy()) == pytest.approx(network(inputs).numpy(), abs=1e-5)


@pytest.mark.parametrize("weight", [np.full((14, 80), np.nan), np.ones((5, 80)), np.ones((14, 79))])
def test_a_network_that_cannot_drive_is_refused_before_the_match(cli, tmp_path, weight):
    save_policy(tmp_path / "bad.npz", [(weight, np.zeros(len(weight)))], "relu")
    assert "80 inputs to 14 moves" in cli("tournament.runner", "state_agent:bad.npz", "AI", status=1).stderr


def test_the_documented_team_drives_with_any_function(cli, tmp_path):
    (code,) = re.findall(r"```python\n(# my_team.*?)```", (ROOT / "docs/selfplay.md").read_text(), re.DOTALL)
    (tmp_path / "my_team").mkdir()
    (tmp_path / "my_team/__init__.py").write_text(code)
    network = torch.nn.Sequential(torch.nn.LayerNorm(80), torch.nn.Linear(80, 14)).requires_grad_(False)
    network[1].bias[BASIC_MOVES.index("back")] = 100
    torch.save(network.state_dict(), tmp_path / "my_team/weights.pt")
    cli("tournament.bundle", "my_team", "-o", "mine.zip")
    assert "forfeits" not in cli("tournament.runner", "mine.zip", "AI", "-f", 5, "-s", "match.pkl").stderr
    assert [frame["actions"][2]["brake"] for frame in read_recording(tmp_path / "match.pkl")] == [True] * 5


def test_the_example_trains_a_team_that_plays(cli, tmp_path):
    example = [sys.executable, ROOT / "examples/train_with_stable_baselines.py", "--steps", "1024", "-o", "drill.npz"]
    subprocess.run(example, cwd=tmp_path, env=ENVIRONMENT, check=True)
    assert "forfeits" not in cli("tournament.runner", "state_agent:drill.npz", "AI", "-f", 5).stderr
