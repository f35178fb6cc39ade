import subprocess
import sys
from contextlib import closing

import pytest
from conftest import ENVIRONMENT, ROOT
from pettingzoo.test import parallel_api_test, parallel_seed_test

from agents.driver.moves import MOVES
from agents.driver.policy import Policy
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
    policy = Policy(ROOT / "agents/teams/state_agent.npz")
    with closing(HockeyEnv(drill="empty_goal", max_steps=150)) as env:
        assert returns(env, lambda seen: policy(seen).argmax(), 4) == [1] * 4


def test_an_undefended_shot_is_a_goal_against():
    with closing(HockeyEnv(drill="defend", team_size=1, max_steps=60)) as env:
        assert returns(env, lambda _: MOVES.index({"brake": True, "steer": 0.0}), 3) == [-1] * 3


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="drill must be one of"):
        HockeyEnv(drill="penalty")
    with closing(HockeyEnv()) as env, pytest.raises(ValueError, match="After reset"):
        env.step({})


def test_the_example_trains_a_team_that_plays(cli, tmp_path):
    example = [sys.executable, ROOT / "examples/train_with_stable_baselines.py", "--steps", "1024", "-o", "drill.npz"]
    subprocess.run(example, cwd=tmp_path, env=ENVIRONMENT, check=True)
    assert "forfeits" not in cli("tournament.runner", "state_agent:drill.npz", "AI", "-f", 5).stderr
