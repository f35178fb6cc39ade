import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from agents.driver.features import OBSERVATIONS, SIZE
from agents.driver.policy import Policy
from agents.sight.simulated import MODEL_FILE
from tournament.selfplay import ppo
from tournament.selfplay.arena import Arena
from tournament.selfplay.networks import Network, new_actor, sample
from tournament.selfplay.opponents import Opponents
from tournament.selfplay.rollouts import Rollout
from tournament.selfplay.settings import Settings
from tournament.selfplay.trainer import Trainer
from tournament.surrogate.bodies import load_constants
from tournament.surrogate.calibration import Trials, record
from vision.learning.optimiser import Optimiser

TINY = Settings(samples=0.024, matches=64, width=16, batch=1024)  # four rounds


@pytest.fixture(scope="module")
def errors():
    return Trials(record(8000, seed=5), load_constants()).errors(load_constants())


@pytest.mark.parametrize(
    ("case", "metres"), [("driving", 0.1), ("slide", 0.02), ("bounce", 0.25), ("hit", 0.2), ("kart on wall", 0.3)]
)
def test_the_surrogate_stays_near_the_real_engine_for_half_a_second(errors, case, metres):
    assert len(errors[case]) > 15
    assert np.median(abs(errors[case][:, 0])) < metres


def test_nothing_leaves_the_surrogate_rink():
    rng = np.random.default_rng(0)
    arena = Arena(256, rng, 1.0, 1.0)
    for _ in range(30):
        moves = rng.integers(14, size=(256, 4))
        for _ in range(10):
            arena.reset(np.flatnonzero(arena.step(moves)))
        for points in (arena.karts["position"], arena.pucks["position"]):
            assert (abs(points.real) < 46.5).all()
            assert (abs(points.imag) < np.where(abs(points.real) < 12, 80, 66)).all()


def test_sampling_follows_the_chances():
    torch.manual_seed(0)
    outputs, log_chances = sample(torch.tensor([0.1, 0.6, 0.3]).log().expand(20000, 3))
    assert (outputs.bincount() / 20000).tolist() == pytest.approx([0.1, 0.6, 0.3], abs=0.015)
    assert log_chances[outputs == 1].exp().tolist()[0] == pytest.approx(0.6)


def test_an_update_favours_the_move_that_paid():
    torch.manual_seed(0)
    actor, critic, inputs = new_actor(16), Network(16, 1), torch.randn(4096, 2, SIZE)
    with torch.no_grad():
        outputs, log_chances = sample(actor(inputs))
    paid = (outputs == 3).float().sum(1)
    optimiser = Optimiser(torch.nn.ModuleList([actor, critic]), [actor.linears[1].weight])
    ppo.update(actor, critic, optimiser, Rollout(inputs, outputs, log_chances, inputs[:, 0], paid, paid), 512, 3e-3, 0)
    assert actor(inputs).mean((0, 1)).argmax() == 3


def test_the_schedules_and_resuming(tmp_path):
    settings = replace(
        TINY, threshold=-1, epsilon=0.1, reward_decay=0.5, observation="poor", sight="camera", mate_strength=0.5
    )
    trainer = Trainer(settings, tmp_path)
    rounds = [trainer.train_round() for _ in range(3)]
    assert [figures["difficulty"] for figures in rounds] == pytest.approx([0.4, 0.5, 0.6])
    assert [figures["checkpoint_reward"] for figures in rounds] == [1, 0.5, 0]
    assert trainer.arena.karts["pace"][:, 1].max() < 0.55
    trainer._save()
    resumed = Trainer(settings, tmp_path)
    assert (resumed.round, resumed.arena.difficulty) == (3, pytest.approx(0.6))
    policy, inputs = Policy(tmp_path), torch.randn(5, SIZE)
    assert not policy.layers[0][0][~OBSERVATIONS["poor"]].any()
    np.testing.assert_allclose(policy(inputs.numpy()), resumed.actor(inputs).detach(), atol=0.005)


@pytest.mark.parametrize(
    ("swapper", "goal", "swaps"), [("interval", -1, True), ("result", -1, False), ("result", 1, True)]
)
def test_swappers(swapper, goal, swaps):
    opponents = Opponents(replace(TINY, swapper=swapper, swap_episodes=32), np.random.default_rng(0), [new_actor(16)])
    first, changed = opponents.lanes[0].play, []
    for _ in range(2):  # a lane finishes 16 episodes each time
        opponents.finish(np.ones(64, bool), np.full(64, goal))
        changed.append(opponents.lanes[0].play is not first)
    assert changed == [False, swaps]


def test_a_run_is_trained_chosen_and_played(cli, tmp_path):
    cli("tournament.selfplay", "-o", "run", "--samples", 0.02, "--matches", 64, "--width", 16)
    assert list((tmp_path / "run/curves").iterdir())
    assert "Chose" in cli("tournament.selfplay.choose", "run", "--last", 2, "--games", 1, "--opponents", "AI").stdout
    assert "forfeits" not in cli("tournament.runner", "state_agent:run/best.npz", "AI", "-f", 5).stderr


def test_fitting_the_camera_leaves_the_shipped_fit_alone(cli, frames, tmp_path):
    shipped = MODEL_FILE.read_bytes()
    cli("tournament.selfplay.fit_camera", frames)
    assert json.loads((tmp_path / "runs/simulated.json").read_text())["miss_rate"] < 0.2
    assert MODEL_FILE.read_bytes() == shipped
