"""The sidekick's orders on the real engine, and the hold that a sign needs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.sidekick.hold import HOLD_SECONDS, Hold
from agents.sidekick.orders import Order
from agents.sidekick.sidekick import MOST_ORDERS, Sidekick
from agents.world import on_ice, side_sign
from data import rink
from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import find_team
from tournament.match.controllers import Manual
from tournament.match.loop import Match
from tournament.match.rules import Rules
from tournament.play.drivers import Commanded
from tournament.replay.clips import ClipRecorder
from tournament.replay.events import find_events
from vision.gestures import NO_HAND, Gesture, Reading

ONE, TWO, THUMB, PALM, FIST = Gesture
FRAME_SECONDS = 0.1


def signs_in(readings):
    hold = Hold()
    return [sign for frame, reading in enumerate(readings) if (sign := hold.update(reading, frame * FRAME_SECONDS))]


def test_a_sign_needs_confidence_and_a_hold_and_counts_once():
    sure, unsure = [Reading(ONE, 0.98)], [Reading(ONE, 0.979)]
    assert signs_in(unsure * 50) == signs_in((sure * 3 + [NO_HAND]) * 9) == []
    assert signs_in((sure * 3 + unsure * 2) * 9) == [] and signs_in(sure * 3 + unsure + sure) == [ONE]
    assert signs_in(sure * 50) == signs_in(sure * 9 + unsure * 9 + sure * 9 + [NO_HAND] + sure * 9) == [ONE]
    assert signs_in(sure * 9 + [NO_HAND] * 9 + sure * 9 + [Reading(FIST, 1)] * 9) == [ONE, ONE, FIST]


@given(st.lists(st.tuples(st.sampled_from([None, ONE, FIST]), st.sampled_from([0.5, 0.97, 0.99]), st.integers(1, 8))))
def test_every_sign_follows_a_confident_hold(runs):
    readings, hold = [Reading(gesture, sure) for gesture, sure, frames in runs for _ in range(frames)], Hold()
    needed = round(HOLD_SECONDS / FRAME_SECONDS)
    for frame, reading in enumerate(readings):
        if sign := hold.update(reading, frame * FRAME_SECONDS):
            held = readings[frame - needed : frame + 1]
            assert frame >= needed and {seen.gesture for seen in held} == {sign}
            assert reading.confidence == 0.99 and held.count(reading) >= 3


def test_orders_wait_for_a_fist_and_a_palm_clears_them():
    sidekick = Sidekick(0)
    for gesture in (ONE, TWO, THUMB):
        sidekick.signal(gesture)
    assert (sidekick.task, sidekick.queue) == (None, [Order.ATTACK, Order.GUARD, Order.FOLLOW])
    for gesture in (FIST, ONE):
        sidekick.signal(gesture)
    assert (sidekick.task.order, sidekick.plan, sidekick.queue) == ("attack", ["guard", "follow"], ["attack"])
    sidekick.signal(PALM)
    assert (sidekick.task.order, sidekick.plan, sidekick.queue) == (Order.STOP, [], [])
    for _ in range(MOST_ORDERS):
        sidekick.signal(TWO)
    with pytest.raises(UserError, match="remember"):
        sidekick.signal(TWO)
    sidekick.signal(FIST)
    assert sidekick.task.order is Order.GUARD


@pytest.fixture(scope="module")
def team():
    with controller_for(find_team("state_agent")) as team:
        yield team


def play(team, side, signs, steps, spot=None, drive=lambda step, kart: Controls(), commanded=True):
    """`signs` gives the gestures for some steps. Returns the clip, and the order that each step carried out."""
    person, idle, mate = Manual("you", ["wilber"] * 2), Manual("idle", ["tux"] * 2), Commanded(team, side)
    recorder, orders = ClipRecorder(), []
    mate.sidekick.mark(spot)

    def command(step):
        person.controls = [drive(len(orders), step.snapshot.players[side])] * 2
        for gesture in signs.get(len(orders), ()):
            mate.sidekick.signal(gesture)
        orders.append(mate.sidekick.task and mate.sidekick.task.order)

    sides = [[person, mate if commanded else team], [idle, idle]]
    Match(sides[side], sides[1 - side], Rules(steps=steps, max_score=99, puck=(15, 0))).play([recorder, command])
    return recorder.clip(), orders


def test_with_no_order_it_plays_its_own_game(team):
    queued_only, _ = play(team, 0, {5: [TWO]}, 100)
    np.testing.assert_array_equal(queued_only.positions, play(team, 0, {}, 100, commanded=False)[0].positions)
    assert abs(queued_only.positions[:, 2] - queued_only.positions[0, 2]).max() > 30


@pytest.mark.parametrize("side", [0, 1])
def test_a_chain_hits_the_puck_then_guards_our_goal_then_ends(team, side):
    clip, orders = play(team, side, {0: [ONE, TWO, FIST]}, 450)
    guarding, free = orders.index(Order.GUARD), orders.index(None)
    touch = find_events(clip).touches[0]
    assert touch.player == 2 + side and abs(touch.step - guarding) <= 3
    assert touch.velocity.imag * side_sign(side) > 5
    assert abs(clip.positions[free - 40 : free, 2 + side] * side_sign(side) + 1j * rink.GOAL_Z).max() < 14


@pytest.mark.parametrize(("side", "spot"), [(0, -25 + 30j), (1, 30 + 40j), (1, 900 + 0j)])
def test_it_guards_a_marked_spot_for_ten_seconds(team, side, spot):
    clip, orders = play(team, side, {0: [TWO, FIST]}, 250, spot)
    free, reachable = orders.index(None), complex(min(spot.real, 43), spot.imag)
    assert abs(clip.positions[free - 99 : free, 2 + side] - reachable).max() < 7


def test_it_follows_the_person(team):
    def circle(step, kart):
        return Controls(steer=0.8 * (step > 30), acceleration=float(abs(on_ice(kart.velocity)) < 10))

    clip, orders = play(team, 0, {0: [THUMB, FIST]}, 160, drive=circle)
    assert orders.index(None) == 150 and abs(np.diff(clip.positions[:150, 0])).sum() > 100
    assert abs(clip.positions[30:150, 2] - clip.positions[30:150, 0]).max() < 15


def test_a_palm_stops_it_for_a_while(team):
    clip, orders = play(team, 0, {0: [ONE, FIST], 20: [PALM]}, 130)
    speeds = abs(np.diff(clip.positions[:, 2])) / rink.STEP_SECONDS
    assert speeds[19] > 10 and speeds[40:99].max() < 0.5
    assert orders.index(None) == 100 and speeds[100:].max() > 5
