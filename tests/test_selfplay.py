import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import ROOT

from agents.driver.driver import DRIVERS, Choice
from agents.driver.features import INPUTS, Detail
from agents.driver.moves import MOVES, controls_of
from agents.driver.policy import Policy
from agents.roles.learned import COVER_STEPS
from agents.sight.simulated import MODEL_FILE
from agents.world import BOWLING_BALL, CAKE, CONTROLS, FIRE, on_ice
from data import rink
from tournament.engine.game import Controls, Game, Player
from tournament.selfplay import ppo
from tournament.selfplay.advantages import GAE_LAMBDA, advantages_of, level
from tournament.selfplay.choices import Distribution
from tournament.selfplay.coach import Coach
from tournament.selfplay.networks import Network, grown_actor, new_actor
from tournament.selfplay.opponents import Opponents
from tournament.selfplay.settings import Settings
from tournament.selfplay.trainer import Trainer
from tournament.surrogate import physics
from tournament.surrogate.arena import SurrogateArena
from tournament.surrogate.bodies import BOX, PUCK, load_constants, new_karts
from tournament.surrogate.calibration import Trials, record
from tournament.surrogate.items import CAKELESS_SECONDS
from vision.learning.optimiser import Optimiser

BASIC, FULL = DRIVERS["basic"], DRIVERS["full"]
RELEASED = ROOT / "agents/teams/release_0_1.camera.npz"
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


@pytest.mark.parametrize(("ahead", "left"), [(10, 0), (22, 0), (12, 0.6)])
def test_a_bowling_ball_sends_the_puck_where_it_does_on_the_engine(ahead, left):
    idle = [Controls()] * 2
    with Game([Player("wilber")] * 2) as game:
        while game.snapshot().team_state(0)[0]["kart"]["powerup"]["type"] != BOWLING_BALL:
            game.place_kart(0, next(iter(rink.ITEM_BOXES)), 1j)
            game.step(idle)
        game.place_kart(0, 20 - 20j, 1j)
        for _ in range(10):
            game.step(idle)
        kart = on_ice(game.snapshot().team_state(0)[0]["kart"]["location"])
        start = kart + 1j * complex(ahead, left)
        game.place_puck(start, height=rink.PUCK_REST_Y)
        for step in range(15):
            game.step([Controls(fire=step == 0), Controls()])
        real = on_ice(game.snapshot().puck) - start
    karts, pucks, controls = new_karts((40, 1)), np.zeros(40, PUCK), np.zeros((40, 1, len(CONTROLS)))
    karts["position"], karts["item"], pucks["position"], controls[..., FIRE] = kart, BOWLING_BALL, start, 1
    for step in range(15):
        physics.step(karts, pucks, np.zeros((40, 0), BOX), controls, load_constants(), step)
    assert abs(real) > 10
    assert abs(pucks["position"].mean() - start - real) < 0.2 * abs(real)


def test_boxes_hold_no_cakes_at_first_on_the_engine_or_in_the_surrogate():
    box, steps, real = next(iter(rink.ITEM_BOXES)), round(CAKELESS_SECONDS / rink.STEP_SECONDS), []
    with Game([Player("wilber")] * 2) as game:
        for _ in range(6 * steps):
            game.place_kart(0, box, 1j)
            game.step([Controls()] * 2)
            real.append(game.snapshot().team_state(0)[0]["kart"]["powerup"]["type"])
    assert real.index(CAKE) >= steps - 1
    karts, boxes = new_karts((200, 1)), np.zeros((200, 1), BOX)
    karts["position"], boxes["position"], boxes["cakeless_time"][:100] = box, box, CAKELESS_SECONDS
    physics.step(karts, np.zeros(200, PUCK), boxes, np.zeros((200, 1, len(CONTROLS))), load_constants(), 0)
    assert (karts["item"] == CAKE).reshape(2, 100).any(1).tolist() == [False, True]


def test_nothing_leaves_the_surrogate_rink():
    rng = np.random.default_rng(0)
    arena = SurrogateArena(256, rng)
    for _ in range(30):
        controls = rng.choice(controls_of(tuple(MOVES)), (256, 4))
        controls[..., FIRE] = 1
        for _ in range(10):
            arena.step(controls)
        for points in (arena.karts["position"], arena.pucks["position"]):
            assert (abs(points.real) < 46.5).all()
            assert (abs(points.imag) < np.where(abs(points.real) < 12, 80, 66)).all()


def test_sampling_follows_the_chances():
    torch.manual_seed(0)
    driver, armed = replace(FULL, moves=FULL.moves[:3]), torch.arange(40000) % 2 == 0
    distribution = Distribution(driver, torch.tensor([0.1, 0.6, 0.3, 0.25]).log().expand(40000, 4), armed)
    choice = distribution.sample()
    assert (choice.move.bincount() / 40000).tolist() == pytest.approx([0.1, 0.6, 0.3], abs=0.015)
    assert [choice.fire[rows].float().mean() for rows in (armed, ~armed)] == pytest.approx([0.2, 0], abs=0.015)
    chances = distribution.log_prob(Choice(torch.ones(40000).long(), armed)).exp()
    assert chances[:2].tolist() == pytest.approx([0.6 * 0.2, 0.6])


def test_advantages_stop_at_a_goal_and_look_past_a_time_limit():
    rewards, values = torch.tensor([[0.0] * 3, [1.0, 0, 0]]), torch.tensor([[0.2] * 3, [0.4] * 3, [8.0] * 3])
    terminated, truncated = torch.zeros(2, 2, 3, dtype=torch.bool)
    terminated[1, 0] = truncated[1, 1] = True
    first, last = advantages_of(rewards, values, terminated, truncated, discount=0.5)
    assert last.tolist() == pytest.approx([1 - 0.4, 0.5 * 0.4 - 0.4, 0.5 * 8 - 0.4])
    assert first.tolist() == pytest.approx((0.5 * GAE_LAMBDA * last).tolist(), abs=1e-6)


def test_levelling_gives_a_quiet_group_of_matches_as_much_say_as_a_noisy_one():
    advantages = torch.randn(48, 20, generator=torch.Generator().manual_seed(0)) * torch.tensor([0.1] * 10 + [2.0] * 10)
    levelled = level(advantages, [slice(0, 10), slice(10, 20), slice(20, 20)])
    assert [part.std().item() for part in levelled.chunk(2, 1)] == pytest.approx([advantages.std().item()] * 2)
    assert (levelled.sign() == advantages.sign()).all()


@pytest.mark.parametrize("is_coached", [False, True])
def test_an_update_favours_the_move_that_paid_unless_the_coach_showed_another(is_coached):
    torch.manual_seed(0)
    actor, critic, inputs = new_actor(BASIC, 16), Network(80, 16, 1), torch.randn(4096, 2, 80)
    armed = torch.zeros(4096, 2, dtype=torch.bool)
    with torch.no_grad():
        distribution = Distribution(BASIC, actor(inputs), armed)
    choice = distribution.sample()
    paid = (choice.move == 3).float().sum(1)
    coached = (choice.move == 5) & is_coached
    if is_coached:
        paid = -coached.float().sum(1)
    optimiser = Optimiser(torch.nn.ModuleList([actor, critic]), [actor.linears[1].weight])
    rollout = ppo.Rollout(inputs, armed, coached, *choice, distribution.log_prob(choice), inputs[:, 0], paid, paid)
    ppo.update(BASIC, actor, critic, optimiser, rollout, ppo.Step(batch=512, epochs=1, rate=3e-3, entropy_bonus=0))
    assert actor(inputs).mean((0, 1)).argmax() == (5 if is_coached else 3)


def test_a_grown_actor_plays_as_its_file_does():
    inputs = torch.randn(50, FULL.input_size, generator=torch.Generator().manual_seed(0)) / 2
    before = Policy(RELEASED)(inputs[:, :80].numpy())
    after = grown_actor(RELEASED, FULL, 200)(inputs).detach().numpy()
    assert abs(after[:, :14] - before).max() < 0.03 * abs(before).max()
    assert (after[:, 14] < before.max(1)).all()


def test_self_play_learns_to_reach_the_puck(tmp_path):
    trainer = Trainer(Settings(samples=6, matches=256, width=64, batch=2048, scripted_share=1, epsilon=0), tmp_path)
    distances = []
    for _ in range(trainer.rounds):
        trainer.train_round()
        scene = trainer.arena.scene()
        distances.append(np.median(abs(scene.own.position - scene.puck.position[:, None]).min(1)))
    assert np.mean(distances[-10:]) < 0.5 * np.mean(distances[:10])


def test_the_schedules_and_resuming(tmp_path):
    settings = replace(
        TINY, threshold=-1, epsilon=0.1, reward_decay=0.5, observation="poor", sight="camera", mate_strength=0.5
    )
    trainer = Trainer(settings, tmp_path)
    rounds = [trainer.train_round() for _ in range(3)]
    assert [figures["difficulty"] for figures in rounds] == pytest.approx([0.4, 0.5, 0.6])
    assert [figures["checkpoint_reward"] for figures in rounds] == [1, 0.5, 0]
    assert trainer.arena.karts["pace"][:, 1].max() < 0.55
    trainer.save()
    resumed = Trainer(settings, tmp_path)
    assert (resumed.round, resumed.arena.difficulty) == (3, pytest.approx(0.6))
    policy, inputs, actor = Policy(tmp_path), torch.randn(5, 80), resumed.learner.actor
    assert {(INPUTS[name].detail, INPUTS[name].needs_opponents) for name in policy.driver.inputs} == {
        (Detail.POOR, False)
    }
    np.testing.assert_allclose(policy(inputs[:, actor.visible > 0].numpy()), actor(inputs).detach(), atol=0.005)


def opponents_with(selves, **settings):
    settings, networks = replace(TINY, swap_episodes=16, **settings), [new_actor(BASIC, 8) for _ in range(selves)]
    return Opponents(settings, BASIC, 64, np.random.default_rng(0), networks, [])


@pytest.mark.parametrize(
    ("swapper", "goal", "swaps"), [("interval", -1, True), ("result", -1, False), ("result", 1, True)]
)
def test_swappers(swapper, goal, swaps):
    opponents = opponents_with(30, swapper=swapper)
    first, changed = opponents.lanes[0].member, []
    for _ in range(2):  # a lane finishes 8 episodes each time
        opponents.note_results(np.full(64, goal), np.ones(64, bool))
        changed.append(opponents.lanes[0].member is not first)
    assert changed == [False, swaps]


def test_the_prioritised_swapper_prefers_whoever_wins_and_none_keeps_the_scripted_opponents():
    opponents = opponents_with(2, swapper="prioritised")
    beaten, hard = opponents.past_selves
    beaten.lead, hard.lead = 0.9, -0.2
    assert sum(opponents._draw_member() is hard for _ in range(200)) > 185
    assert opponents_with(2, swapper="none").scripted == slice(0, 32)


def test_a_basic_rival_plays_a_kick_off_as_its_rules_have_it_in_a_match(tmp_path):
    settings = replace(TINY, driver="full", width=192, rivals=(str(RELEASED),), scripted_share=0, rival_share=0.5)
    trainer = Trainer(settings, tmp_path)
    arena, rivals, moved = trainer.arena, trainer.opponents.rivals, []
    assert rivals == slice(32, 64)
    assert (arena.karts["pace"][rivals, 2:] == 1).all()
    assert (arena.karts["pace"][:32, 2:] < 1).all()
    arena.karts["item"] = BOWLING_BALL
    scene = arena.scene()
    at_kick_off = (scene.opponents.velocity[rivals] == 0).all(1)
    for step in range(COVER_STEPS + 1):
        (controls,) = trainer.opponents.controls(scene._replace(restarted=scene.restarted & (step == 0)))
        assert not controls[rivals, :, FIRE].any()
        moved.append(set(controls[rivals][at_kick_off].any(2).sum(1)))
    assert moved == [{1}] * COVER_STEPS + [{2}]


def test_the_coach_holds_the_spotter_back_at_a_kick_off_and_then_sends_it_off():
    scene = SurrogateArena(64, np.random.default_rng(0), helps=False).scene()
    coach, at_kick_off = Coach(FULL, 4, 64, torch.device("cpu")), (scene.own.velocity == 0).all(1)
    own_choice, shown = Choice(torch.zeros(64, 2).long(), torch.zeros(64, 2).bool()), []
    for step in range(8):
        observation = FULL.observe(scene._replace(restarted=scene.restarted & (step == 0)), None)
        choice, coached = coach.correct(observation, own_choice)
        assert (coached == (choice.move != 0)).all()
        assert not coached[observation.memory.is_chaser | ~at_kick_off[:, None]].any()
        shown += {FULL.moves[move] for move in choice.move[at_kick_off].amax(1)}
    assert shown == ["wait"] * 4 + ["straight"] * 3 + [FULL.moves[0]]


def test_a_released_driver_scores_on_the_engine_while_it_learns(tmp_path):
    teams = ("AI", "idle_agent")
    settings = Settings(
        samples=0.003, rink="engine", games=6, teams=teams, team_share=0.7, start_from=str(RELEASED), rate=0
    )
    with closing(Trainer(settings, tmp_path)) as trainer:
        rounds = [trainer.train_round() for _ in range(trainer.rounds)]
    assert np.mean([figures["idle_agent/scored_per_1200"] for figures in rounds]) > 4
    assert not any(figures["idle_agent/conceded_per_1200"] for figures in rounds)
    assert sum(figures["AI/scored_per_1200"] for figures in rounds) > 0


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
