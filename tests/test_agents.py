import copy
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.driver import features
from agents.driver.driver import Driver
from agents.driver.moves import MOVES
from agents.teams import our_agent
from agents.world import Karts, Puck
from data.recordings import read_recording
from tournament.entrants.actions import read_actions
from tournament.entrants.remote import RemoteTeam
from tournament.entrants.sources import find_team
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match
from tournament.match.rules import Rules


def random_karts(rng, count):
    position, heading, velocity = rng.normal(0, 1, (3, 1, count, 2)) @ [1, 1j]
    return Karts(15 * position, heading / abs(heading), 12 * velocity)


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_the_driver_treats_left_and_right_alike(seed, count):
    rng, drivers = np.random.default_rng(seed), [Driver(1, count), Driver(1, count)]
    for _ in range(3):
        own, others, puck = random_karts(rng, count), random_karts(rng, count), random_karts(rng, 1)
        outputs, seen, steering = rng.integers(len(MOVES), size=(1, count)), [], []
        for driver, flip in zip(drivers, (lambda z: z, lambda z: -z.conj())):
            known = Puck.known(flip(puck.position[0]), flip(puck.velocity[0]))
            seen.append(driver.observe(Karts(*map(flip, own)), Karts(*map(flip, others)), known))
            steering.append([MOVES[move]["steer"] for move in driver.commit(outputs)[0]])
        np.testing.assert_allclose(*seen, atol=1e-4)
        assert steering[0] == [-steer for steer in steering[1]]


def test_opponents_reach_exactly_the_opponent_columns():
    rng = np.random.default_rng(0)
    own, puck = random_karts(rng, 2), Puck.known(np.array([5j]), np.array([1j]))
    first, second = (Driver(1, 2).observe(own, random_karts(rng, 2), puck)[0, 0] for _ in range(2))
    np.testing.assert_array_equal(first != second, features.OPPONENT_COLUMNS)
    assert not our_agent.Team()._policy.layers[0][0][features.OPPONENT_COLUMNS].any()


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
