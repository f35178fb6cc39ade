import numpy as np
import pytest

from agents.sight.belief import Belief
from agents.sight.sightings import Sightings
from agents.world import Karts, on_ice
from data import rink
from tournament.engine.game import Controls, Game, Player

CAMERAS = np.array([[-20j, -20 + 0j]])
KARTS = Karts(CAMERAS, np.array([[1j, 1]]), np.zeros((1, 2), complex))


def see(belief, first=None, second=None, looking=KARTS.heading, spreads=(0.1, 0.1)):
    seen, positions = np.array([[first is not None, second is not None]]), np.array([[first or 0j, second or 0j]])
    puck = belief.update(
        KARTS, Sightings(CAMERAS, looking, seen, positions, *(np.full((1, 2), spread) for spread in spreads))
    )
    return puck._make(field[0] for field in puck)


def test_two_cameras_triangulate_what_neither_can_range():
    assert see(Belief(1), 1.5j, 1.5 + 0j, spreads=(2.0, 0.05)).position == pytest.approx(0, abs=0.02)


def test_it_predicts_a_real_bounce_without_looking():
    belief = Belief(1)
    belief.reset(slice(None), 25)
    with Game([Player("tux")] * 2) as game:
        game.place_puck(25, 16 + 7j, rink.PUCK_REST_Y)
        for step in range(24):
            game.step([Controls()] * 2)
            truth = on_ice(game.snapshot().puck)
            puck = see(belief, truth if step < 9 else None, looking=KARTS.heading * 0)
    assert puck.velocity.real < 0
    assert abs(puck.position - truth) < 2  # straight on, it would be 13 m off


def test_it_follows_a_sudden_hit():
    belief = Belief(1)
    for position in [0j] * 8 + [2.5, 5.0, 7.5]:
        puck = see(belief, position)
    assert puck.velocity == pytest.approx(25, abs=3)


@pytest.mark.parametrize("stray", [30 + 30j, 80 + 0j])
def test_an_impossible_sighting_is_ignored(stray):
    belief = Belief(1)
    for position in (0j, 0j, 0j, stray):
        puck = see(belief, position)
    assert abs(puck.position) < 0.2


def test_a_far_sighting_that_repeats_is_believed():
    belief = Belief(1)
    for position in (0j, 0j, 30 + 30j, 30 + 30j):
        puck = see(belief, position)
    assert puck.position == pytest.approx(30 + 30j, abs=0.3)


def test_misses_count_only_where_the_puck_should_show():
    looking_away, looking_at_it = Belief(1), Belief(1)
    for _ in range(6):
        away, at_it = see(looking_away, looking=-KARTS.heading), see(looking_at_it)
    assert (away.lost, at_it.lost) == (False, True)
    assert abs(at_it.position) > 10  # it now suggests somewhere that it has not looked
    assert not see(looking_at_it, 5 + 10j).lost


def test_a_batch_behaves_as_its_members_do():
    rng, together, apart = np.random.default_rng(0), Belief(3), [Belief(1) for _ in range(3)]
    karts = Karts(*(np.repeat(field, 3, 0) for field in KARTS))
    for _ in range(200):
        points = rng.normal(0, 4, (3, 2, 2)) @ [1, 1j]
        sightings = Sightings(
            karts.position, karts.heading, rng.random((3, 2)) < 0.2, points, *rng.uniform(0.05, 2, (2, 3, 2))
        )
        alone = [
            belief.update(KARTS, Sightings(*(field[[row]] for field in sightings))) for row, belief in enumerate(apart)
        ]
        np.testing.assert_allclose(
            together.update(karts, sightings), np.concatenate(alone, 1), atol=1e-6, equal_nan=False
        )
