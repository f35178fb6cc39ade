"""The engine's own binding is the reference for what a reply may hold."""

import enum
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tournament.course.replies import Refusal, take_actions, take_kart_names, what_the_course_would_do
from tournament.engine.game import Controls, load_pystk

pytestmark = pytest.mark.filterwarnings("ignore")
ODD_VALUES = [
    *(None, True, 2, -0.5, 10**400, float("nan"), float("inf"), "1", "", b"1", [1], [], (0.5,), {}, 1j, object()),
    *(Decimal("0.5"), Fraction(1, 2), range(2), np.float16(0.5), np.int8(-1), np.bool_(True), np.str_("0.5")),
    *(np.array(0.5), np.array([0.5]), np.array([[1]]), np.zeros(2), np.zeros(0)),
    *(torch.tensor(0.5), torch.ones(1, 1, requires_grad=True), torch.ones(2), torch.tensor([True])),
]


def assert_agrees_with_the_engine(action):
    try:
        theirs = load_pystk().Action(**action)
    except TypeError:
        with pytest.raises(Refusal):
            take_actions([action], 1, {})
    else:
        expected = [getattr(theirs, control) for control in Controls._fields]
        np.testing.assert_array_equal(np.float32(take_actions([action], 1, {})[0]), expected)


@pytest.mark.parametrize("control", [*Controls._fields, "accel"])
def test_each_odd_value_is_taken_or_refused_as_by_the_engine(control):
    for value in ODD_VALUES:
        assert_agrees_with_the_engine({control: value})


@given(st.dictionaries(st.sampled_from(Controls._fields), st.floats(width=32) | st.sampled_from(ODD_VALUES)))
def test_any_action_is_taken_or_refused_as_by_the_engine(action):
    assert_agrees_with_the_engine(action)


@pytest.mark.parametrize("reply", [None, [], (), {}, "", [{}], [{}, {}, "ignored"], {0: {}}, np.array([{}, {}])])
def test_replies_that_coast(reply):
    assert take_actions(reply, 2, {}) == [Controls()] * 2


@pytest.mark.parametrize("reply", [0, "go", {"steer": 1}, [None], [[0, 1]], iter([{}]), [Controls()], [{1: 1}]])
def test_replies_that_are_refused(reply):
    assert "would mark this 0" in what_the_course_would_do(take_actions, reply, 2)["take_actions"]


def test_a_value_out_of_range_is_passed_on_with_what_the_engine_makes_of_it():
    notices = {}
    assert take_actions([{"acceleration": -0.1, "steer": 3}], 1, notices) == [Controls(3, -0.1)]
    assert "wraps it round" in notices["acceleration"] and "cuts it off" in notices["steer"]


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        (None, ["tux", "tux"]),
        ([], ["tux", "tux"]),
        ("wilber", ["tux", "tux"]),
        (["xue"], ["xue", "xue"]),
        ([b"xue", ""], ["xue", "tux"]),
        ([np.str_("xue"), enum.Enum("Kart", {"A": "gnu"}, type=str).A, None], ["xue", "gnu"]),
    ],
)
def test_kart_names_that_are_taken(reply, names):
    taken = take_kart_names(reply, 2, {})
    assert taken == names and {type(name) for name in taken} == {str}


@pytest.mark.parametrize("reply", [("tux", "tux"), (), 0, np.array(["tux"]), [None], ["tux", 1], [["tux"]]])
def test_kart_names_that_are_refused(reply):
    with pytest.raises(Refusal):
        take_kart_names(reply, 2, {})
