import re
import subprocess
import sys
import threading
from contextlib import closing

import gymnasium
import numpy as np
import pytest
import torch
from conftest import ENVIRONMENT, ROOT, write_agent
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from agents.driver.driver import DRIVERS
from agents.driver.moves import BASIC_MOVES
from agents.driver.policy import Policy, save_policy
from data.recordings import read_recording
from tournament.environment.drills.layout import Layout
from tournament.environment.gym import HockeyGymEnv
from tournament.environment.hockey import HockeyEnv
from tournament.environment.rewards import GoalReward
from tournament.environment.vector import SurrogateVectorEnv


def puck_offset(scene):
    offset = (scene.puck.position[:, None] - scene.own.position) * scene.own.heading.conj()
    return np.stack([offset.real, offset.imag], -1)


def distance_driven(before, after, goals):
    return abs(after.own.position - before.own.position).sum(1)


OWN_PARTS = {"observation": puck_offset, "action": "continuous", "reward": distance_driven}
FORWARDS = np.array([[0, 1, -1, -1, -1]] * 2, np.float32)
VARIANTS = [
    {},
    {"against_ai": True},
    {"drill": "wall"},
    {"observation": "pixels", "graphics": "fast", "team_size": 1},
    {"opponent": "striker_agent", **OWN_PARTS},
]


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
    (code,) = re.findall(r"```python\n(# my_team.*?)```", (ROOT / "docs/environments.md").read_text(), re.DOTALL)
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


WRONG_EVERYWHERE = [
    ({"opponent": "no_such_agent"}, "no_such_agent"),
    ({"karts": "mario"}, "mario"),
    ({"karts": ["tux"] * 3}, "karts must be"),
    ({"action": "analogue"}, "action must be"),
    ({"observation": "sonar"}, "observation must be"),
    ({"observation": lambda scene: scene.puck.position.real}, "observation must return"),
    ({"reward": lambda before, after, goals: 0.0}, "one number a match"),
    ({"start": (0, 100)}, "outside the rink"),
    ({"start": (0, float("nan"))}, "start must be a pair"),
    ({"start": Layout(0, 0, 5, 0)}, "heading cannot be 0"),
    ({"start": (1, 1), "drill": "wall"}, "not both"),
    ({"max_steps": 2.5}, "max_steps"),
    ({"render_mode": "human"}, "render_mode"),
]


@pytest.mark.parametrize("make", [HockeyEnv, HockeyGymEnv, SurrogateVectorEnv])
def test_an_unknown_option_is_an_error(make):
    for arguments, cause in WRONG_EVERYWHERE:
        with pytest.raises(ValueError, match=cause):
            make(**arguments)
    with pytest.raises(TypeError, match="oponent"):
        make(oponent="AI")
    with pytest.raises(ValueError, match="only option"):
        make().reset(options={"puck": (0, 5)})


def test_against_ai_takes_no_teams_name():
    with pytest.raises(ValueError, match="`opponent`"):
        HockeyEnv(against_ai="state_agent")


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_gymnasiums_own_checks():
    for arguments in ({"render_mode": "rgb_array"}, {"drill": "empty_goal", "team_size": 1, **OWN_PARTS}):
        with closing(gymnasium.make("StkHockey-v1", **arguments)) as env:
            check_env(env.unwrapped, skip_render_check="drill" in arguments, skip_close_check=True)


class OnlyMatch(gymnasium.Env):
    """Gymnasium's checker takes no vector environments, so it is shown one with a single match."""

    def __init__(self, vector):
        self.vector, self.action_space = vector, vector.single_action_space
        self.observation_space = vector.single_observation_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        observations, info = self.vector.reset(seed=seed, options=options)
        return observations[0], info

    def step(self, action):
        observations, *outcomes, info = self.vector.step(action[None])
        return observations[0], *(outcome.item() for outcome in outcomes), info


@pytest.mark.filterwarnings("ignore:.*(infinity|spec)")
@pytest.mark.parametrize("arguments", [{}, OWN_PARTS, {"observation": DRIVERS["full"], "opponent": "state_agent"}])
def test_the_vector_environment_passes_gymnasiums_checks_and_works_in_its_wrappers(arguments):
    check_env(OnlyMatch(SurrogateVectorEnv(1, **arguments)))
    env = SurrogateVectorEnv(3, max_steps=4, render_mode="rgb_array", **arguments)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    env.reset(seed=0)
    steps = [env.step(env.action_space.sample()) for _ in range(9)]
    assert all(env.observation_space.contains(step[0]) for step in steps)
    assert [step[3].all() for step in steps] == [False, False, False, True, False] + [False, False, False, True]
    assert steps[8][4]["episode"]["l"].tolist() == [4] * 3 and not steps[4][1].any()
    assert [picture.shape for picture in env.render()] == [(600, 400, 3)] * 3


def test_the_same_parts_give_nearly_the_same_play_on_the_engine_and_in_the_surrogate():
    arguments = {"start": Layout(10 + 30j, 0, 5 - 40j, 2j), "karts": "puffy", "opponent": "idle_agent", **OWN_PARTS}
    vector = SurrogateVectorEnv(1, **arguments)
    with closing(HockeyGymEnv(**arguments)) as real:
        seen, info = real.reset(seed=0)
        assert seen[0] == pytest.approx([70, -5], abs=0.1) and info["player_state"][1]["kart"]["name"] == "Puffy"
        assert vector.reset(seed=0)[0][0] == pytest.approx(seen, abs=0.1)
        on_the_engine = sum(real.step(FORWARDS)[1] for _ in range(20))
    assert on_the_engine > 20
    assert sum(vector.step(FORWARDS[None])[1][0] for _ in range(20)) == pytest.approx(on_the_engine, rel=0.15)


def test_the_shipped_driver_scores_in_the_vector_environment():
    policy, env = Policy(ROOT / "agents/teams/release_0_1.state.npz"), SurrogateVectorEnv(16, drill="empty_goal")
    seen, goals = env.reset(seed=0)[0], np.zeros(16)
    for _ in range(150):
        seen, rewards, terminated, *_ = env.step(policy(seen).argmax(-1))
        assert (terminated == (rewards != 0)).all()
        goals += rewards
    assert goals.min() >= 1


def test_any_team_is_an_opponent_and_its_failure_is_named(tmp_path):
    team = write_agent(tmp_path / "rival", "assert self.step < 30, 'tired'\nreturn [{'acceleration': 1}]", ["kiki"])
    watch_blue = lambda scene: scene.opponents.position.imag[..., None]  # noqa: E731
    with closing(HockeyEnv(watch_blue, team_size=1, opponent=team, reward=GoalReward(shaping=1))) as env:
        assert env.reset(options={"start": (20, 3)})[1]["red_0"]["soccer_state"]["ball"]["location"][::2] == [20, 3]
        assert env.agents == ["red_0"]
        assert [env.step({"red_0": 9})[0]["red_0"][0] for _ in range(29)][-1] < 30  # it began at 55
        with pytest.raises(RuntimeError, match="rival failed(.|\n)*tired"):
            env.step({"red_0": 9})
        env.reset()
        assert env.step({"red_0": 9})[2] == {"red_0": False}


def test_an_image_team_object_gets_its_frames_and_the_game_outlives_the_thread_that_began_it():
    class Team:
        agent_type = "image"

        def new_match(self, team, num_players):
            return None

        def act(self, player_state, player_image):
            self.shapes = [image.shape for image in player_image]

    team = Team()
    with closing(HockeyGymEnv(opponent=team, team_size=1, graphics="fast")) as env:
        thread = threading.Thread(target=env.reset)
        thread.start()
        thread.join()
        env.step(3)
    assert team.shapes == [(300, 400, 3)]
