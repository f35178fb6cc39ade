import copy
import math

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from agents.driver.driver import DRIVERS, Choice
from agents.driver.export import export_network
from agents.driver.policy import Policy
from agents.sight.rows import scene_from_rows
from agents.sight.truth import NOT_YET_SEEN
from agents.teams import one_network, our_agent
from agents.teams.composed import SHIPPED_POLICY
from agents.world import CONTROLS, Condition, Karts, Puck, Scene, map_arrays
from data.recordings import read_recording
from data.support.arrays import as_tensor
from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.entrants.actions import read_actions
from tournament.entrants.remote import RemoteTeam
from tournament.entrants.sources import find_team
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match
from tournament.match.rules import Rules

FULL = DRIVERS["full"]


def random_karts(rng, count):
    position, heading, velocity = rng.normal(0, 1, (3, 1, count, 2)) @ [1, 1j]
    return Karts(15 * position, heading / abs(heading), 12 * velocity)


def random_condition(rng, count):
    return Condition(*rng.uniform(0, (3, 0.7), (1, count, 2)).transpose(2, 0, 1), rng.choice([0, 2, 3, 7], (1, count)))


def random_scene(rng, count):
    puck = random_karts(rng, 1)
    teams = [make(rng, count) for _ in range(2) for make in (random_karts, random_condition)]
    return Scene(*teams, Puck.known(puck.position[0], puck.velocity[0]), np.ones(1), np.zeros(1, bool))


def random_choice(rng, count):
    return Choice(rng.integers(len(FULL.moves), size=(1, count)), rng.random((1, count)) < 0.5)


def mirror_image(scene):
    return map_arrays(lambda array: -array.conj() if np.iscomplexobj(array) else array, scene)


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_the_driver_treats_left_and_right_alike(seed, count):
    rng, memories = np.random.default_rng(seed), [None, None]
    knows_the_mirror = np.repeat([name == "side" for name in FULL.inputs], 2)
    for _ in range(3):
        scene, choice = random_scene(rng, count), random_choice(rng, count)
        seen = [FULL.observe(*pair) for pair in zip((scene, mirror_image(scene)), memories)]
        controls, memories = zip(*(FULL.decide(observation, choice) for observation in seen))
        np.testing.assert_allclose(*(observation.inputs[..., ~knows_the_mirror] for observation in seen), atol=1e-4)
        np.testing.assert_array_equal(controls[0], controls[1] * [-1, 1, 1, 1, 1, 1, 1])


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_tensors_give_what_arrays_give(seed, count):
    rng, memories = np.random.default_rng(seed), [None, None]
    for _ in range(3):
        scene, choice, results = random_scene(rng, count), random_choice(rng, count), []
        for index, convert in enumerate((np.asarray, lambda array: as_tensor(array, "cpu"))):
            observation = FULL.observe(map_arrays(convert, scene), memories[index])
            controls, memories[index] = FULL.decide(observation, map_arrays(convert, choice))
            results.append(np.concatenate([observation.inputs, controls], -1))
        np.testing.assert_allclose(*results, atol=1e-3)


def test_opponents_reach_exactly_the_opponent_columns():
    rng, changed = np.random.default_rng(0), False
    scene = random_scene(rng, 2)
    for _ in range(20):
        other = scene._replace(opponents=random_karts(rng, 2), opponents_condition=random_condition(rng, 2))
        changed |= FULL.observe(scene, None).inputs[0, 0] != FULL.observe(other, None).inputs[0, 0]
    np.testing.assert_array_equal(changed, ~FULL.columns(opponents=False))
    assert not Policy(ROOT / "agents/teams/our_agent.npz").needs_opponents


def test_known_inputs():
    """A lone kart at (-20, 0) drives along +z at 10 m/s, and the puck lies 10 m ahead and 5 m nearer the middle."""
    scene = random_scene(np.random.default_rng(0), 1)._replace(
        own=Karts(*np.array([[[-20 + 0j]], [[1j]], [[10j]]])), puck=Puck.known(np.array([-15 + 10j]), np.array([0j]))
    )
    inputs = dict(zip(FULL.inputs, FULL.observe(scene, None).inputs.reshape(-1, 2).tolist()))
    assert inputs["position"] == pytest.approx([0, -0.5])  # in the mirror it is 20 m to the right
    assert inputs["velocity"] == pytest.approx([0.7, 0])
    assert inputs["puck offset"] == pytest.approx([0.4, 0.2])  # and the puck is on its left
    assert inputs["mate's position"] == pytest.approx([-1.75, 0])
    assert inputs["role"] == [1, 0]


def test_a_controls_array_is_in_the_engines_order():
    assert CONTROLS == one_network.CONTROLS == Controls._fields


def test_a_driver_that_needs_the_opponents_is_refused_for_the_camera():
    with pytest.raises(UserError, match="--sight camera"):
        find_team(f"our_agent:{ROOT}/agents/teams/release_0_1.state.npz")


@pytest.mark.parametrize("name", ["state_agent", "our_agent_simulated"])
def test_one_object_beats_the_engines_ai_from_both_sides_with_one_to_three_karts(name):
    scored = conceded = 0
    with RemoteTeam(find_team(name)) as team, EngineAI() as engine:
        for number in range(6):
            order = 1 - 2 * (number % 2)
            result = Match.between(*[team, engine][::order], Rules(team_size=1 + number // 2).varied(11, number)).play()
            ours, theirs = result.score[::order]
            assert ours > 0
            assert result.steps > 100
            scored, conceded = scored + ours, conceded + theirs
    assert scored >= 14
    assert conceded <= 3


def test_an_exported_network_plays_as_its_policy_does(rendered, tmp_path):
    export_network(Policy(SHIPPED_POLICY), tmp_path / "network.pt")
    frames = list(read_recording(rendered / "match.pkl"))[:50]
    policy, team, memory = Policy(SHIPPED_POLICY), one_network.Team(tmp_path / "network.pt"), None
    team.new_match(1, 2)
    last_puck, agreements = np.array([complex(NOT_YET_SEEN)]), []
    for frame in frames:
        states = frame["team2_state"], frame["team1_state"]
        rows = [np.array([one_network.kart_rows(karts)]) for karts in states]
        scene = scene_from_rows(*rows, np.array([frame["soccer_state"]["ball"]["location"]]), -np.ones(1), last_puck)
        observation = policy.driver.observe(scene, memory)
        controls, memory = policy.driver.decide(observation, policy.driver.best(policy(observation.inputs)))
        traced = [list(action.values()) for action in team.act(*states, frame["soccer_state"])]
        agreements.append(np.allclose(traced, controls[0]))
        last_puck = scene.puck.position
    assert all(agreements)


def test_our_agent_survives_odd_frames_and_states(rendered):
    frame = next(frame for step, frame in enumerate(read_recording(rendered / "match.pkl")) if step == 25)
    states, images = frame["team1_state"], [np.array(image) for image in frame["team1_images"]]
    broken = [copy.deepcopy(states) for _ in range(5)]
    broken[0][0]["kart"]["location"][0] = math.nan
    broken[1][0]["kart"]["front"] = broken[1][0]["kart"]["location"]
    broken[2][1]["camera"]["view"] = np.zeros((4, 4))
    broken[3][1]["camera"]["projection"] = np.full((4, 4), math.nan)
    del broken[4][0]["camera"]
    odd_images = (
        None,
        [],
        [None, images[1]],
        [images[0][:96, :128], images[1][..., 0]],
        [np.zeros_like(images[0])] * 2,
    )
    team = our_agent.Team()
    team.new_match(0, 2)
    for arguments in (*((odd, images) for odd in (*broken, states[:1])), *((states, odd) for odd in odd_images)):
        read_actions(team.act(*arguments), 2, {})
    for _ in range(4):
        team.act(states, images)
    x, _, z = frame["soccer_state"]["ball"]["location"]
    assert math.dist(team.notes()["belief"][:2], (x, z)) < 3
