import gzip
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data import rink
from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.match.controllers import EngineAI, Manual
from tournament.match.loop import Match
from tournament.match.recording import frame_of
from tournament.match.rules import Rules
from tournament.replay.clips import ClipRecorder, clip_of
from tournament.replay.events import Goal, StuckSpell, find_events
from tournament.replay.notes import MOST_VALUES, read_notes
from tournament.replay.packing import pack, unpack
from tournament.replay.scenes import Kart, Scene, scene_of

ARRAYS = ("score", "puck", "puck_hidden", "positions", "headings", "controls")


def assert_same(one, other):
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name), name)
    assert (one.names, one.controls_known, one.notes) == (other.names, other.controls_known, other.notes)


class Random(Manual):
    def __init__(self, name, seed):
        super().__init__(name, ["tux"] * 2)
        self.rng = np.random.default_rng(seed)

    def act(self, snapshot, images):
        draws = self.rng.random((2, 7)).tolist()
        self.controls = [
            Controls(2 * steer - 1, gas, *(draw < 0.3 for draw in rest[:3]), False, rest[4] < 0.5)
            for steer, gas, *rest in draws
        ]
        return super().act(snapshot, images)


def test_a_random_match_is_small_and_exactly_as_played():
    recorder, frames = ClipRecorder(), []
    match = Match.between(Random("one", 1), Random("other", 2), Rules(max_score=99))
    match.play([recorder, lambda step: frames.append(frame_of(step, False, False))])
    packed = pack(recorder.clip())
    assert len(packed) * 4 / 3 < 50_000  # as text, too
    clip = unpack(packed)
    assert (len(clip), clip.names) == (1200, ("one", "other"))
    assert_same(clip, recorder.clip())
    assert_same(clip, clip_of([scene_of(frame) for frame in frames]))
    x, _, z = np.array([frame["team2_state"][1]["kart"]["location"] for frame in frames]).T
    assert abs(clip.positions[:, 3] - (x + 1j * z)).max() < 0.008
    for name in Controls._fields:
        assert abs(clip.control(name)[:, 2] - [frame["actions"][2][name] for frame in frames]).max() <= 0.01


def test_the_engines_goal_hides_the_puck_for_the_pause():
    recorder = ClipRecorder()
    result = Match.between(EngineAI(), Manual("idle", ["tux"] * 2), Rules(steps=600)).play([recorder])
    clip = recorder.clip()
    goals = find_events(clip).goals
    assert clip.controls_known == (False, True, False, True)
    assert [sum(goal.team == team for goal in goals) for team in (0, 1)] == list(result.score)
    around = clip.puck_hidden[goals[0].step - 1 : goals[0].step + rink.PAUSE_STEPS + 2]
    assert around[1:-2].all() and not around[0] and not around[-1]
    assert abs(goals[0].position.imag) > rink.GOAL_Z - 4


def scripted_clip(striker=0, sign=1, aim=0.0):
    """One kart meets a resting puck at step 20 and sends it off at 20 m/s; the other never moves."""
    scenes = []
    for step in range(80):
        puck, scored = 30j + max(step - 20, 0) * 2 * (1j + aim), step >= 38 and not aim
        karts = [Kart(-30 + 0j, 1j, None)] * 2
        karts[striker] = Kart(sign * (8j + 1j * step), 1j * sign, Controls())
        score = (int(scored and sign > 0), int(scored and sign < 0))
        scenes.append(
            Scene(("a", "b"), score, 0j if scored else sign * puck, scored and step < 68, karts, (None, None))
        )
    return clip_of(scenes)


@pytest.mark.parametrize(("striker", "sign"), [(0, 1), (1, -1)])
def test_a_known_goal_shot_and_stuck_spell(striker, sign):
    events = find_events(scripted_clip(striker, sign))
    assert events.goals == [Goal(38, striker, striker, sign * 64j)]
    assert [tuple(shot) for shot in events.shots] == [(20, striker, sign * 30j, sign * 20j, True, True)]
    assert events.stuck_spells == [StuckSpell(1 - striker, 0, 38), StuckSpell(1 - striker, 69, 80)]
    assert np.flatnonzero(~events.in_play).tolist() == list(range(38, 69))


def test_wide_shots_and_own_goals():
    assert [shot.on_target for shot in find_events(scripted_clip(aim=0.5)).shots] == [False]
    assert not find_events(scripted_clip(aim=1.2)).shots
    events = find_events(scripted_clip(striker=1, sign=1))
    assert events.goals[0].is_own_goal and not events.shots and len(events.touches) == 1


points = st.complex_numbers(max_magnitude=1e6)
controls = st.builds(Controls, st.floats(-9, 9), st.floats(-9, 9), *[st.booleans()] * 5)
karts = st.builds(Kart, points, st.floats(-4, 4).map(lambda angle: np.exp(1j * angle)), st.none() | controls)
anything = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["belief", "states", "detections", "x"]), inner)
    ),
    max_leaves=6,
)
notes = anything.map(lambda given: read_notes(given, 1))
scenes = st.builds(
    Scene, st.tuples(st.text(), st.text()), st.tuples(*[st.integers(0, 9)] * 2), points, st.booleans(),
    st.lists(karts, min_size=2, max_size=2), st.tuples(st.none(), notes),
)  # fmt: skip


@given(st.lists(scenes, min_size=1, max_size=4))
def test_packing_loses_nothing(scenes):
    clip = clip_of(scenes)
    assert_same(unpack(pack(clip)), clip)


def test_damaged_and_newer_clips_are_refused():
    packed = pack(replace(scripted_clip(), remark="forfeit", first_step=7))
    assert (unpack(packed).remark, unpack(packed).first_step) == ("forfeit", 7)
    for bad in (b"", packed[:-9], b"text", gzip.compress(b"[]")):
        with pytest.raises(UserError, match="damaged"):
            unpack(bad)
    with pytest.raises(UserError, match="version 2"):
        unpack(gzip.compress(gzip.decompress(packed).replace(b'"version":1', b'"version":2')))


def test_every_number_and_word_in_the_notes_gets_a_name():
    given = {"belief": np.array([1, 2, 0.5]), "gap": np.float32(2.5), "plan": {"to": [1, float("nan")], "why": "lost"}}
    notes = read_notes(given, 2)
    assert (notes.belief, notes.values) == ([1, 2, 0.5], {"gap": 2.5, "plan.to[0]": 1, "plan.why": "lost"})
    assert len(read_notes({"map": np.zeros((50, 50))}, 2).values) == MOST_VALUES
