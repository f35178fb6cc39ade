"""The play server, spoken to as the page speaks to it, and the parts behind it."""

import asyncio
import io
import json
import socket
from functools import partial, partialmethod

import aiohttp
import numpy as np
import psutil
import pytest
import torch
from conftest import write_agent
from hypothesis import given
from hypothesis import strategies as st
from pages import PATIENCE, running_game
from PIL import Image

from data.recordings import read_recording
from data.rink import STEP_SECONDS
from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.imitate.demonstrations import recorded_demonstrations
from tournament.match.controllers import Seat
from tournament.match.rules import Rules
from tournament.play import hands
from tournament.play.drivers import Person
from tournament.play.messages import LONGEST, Drive, HandCommand, Learn, Look, read_message
from tournament.play.pacing import Pace
from vision.gestures import CLASSES, Gesture
from vision.gestures.drawn import draw_hand

FULL_THROTTLE = {"type": "drive", **Controls(steer=0.25, acceleration=1)._asdict(), "number": 1}


def command(name):
    return {"type": "command", "name": name}


class Page:
    def __init__(self, socket):
        self.socket = socket

    async def send(self, *messages):
        for message in messages:
            await self.socket.send_str(message if isinstance(message, str) else json.dumps(message))

    async def next(self, kind, **fields):
        while True:
            message = await self.socket.receive_json(timeout=PATIENCE)
            if message["type"] == kind and fields.items() <= message.items():
                return message


def visit(game, conversation):
    async def connected():
        async with aiohttp.ClientSession() as client:
            origin = game.address.rstrip("/")
            async with client.ws_connect(f"{game.address}socket", origin=origin) as socket:
                return await conversation(Page(socket))

    return asyncio.run(connected())


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """It is told to use a port that is taken."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ("AI", "--side", "blue", "--map_only", "-f", 20, "--port", taken.getsockname()[1])
        with running_game(tmp_path_factory.mktemp("play"), *options) as game:
            yield game


def test_a_busy_port_gets_a_notice_and_another_on_loopback(game):
    assert "is busy" in game.output
    listening = [link.laddr.ip for link in psutil.Process(game.pid).net_connections() if link.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_other_sites_are_refused(game):
    async def knock():
        async with aiohttp.ClientSession() as client:
            ours, renamed = game.address.rstrip("/"), game.address.rstrip("/").replace("127.0.0.1", "other.example")
            host = {"Host": renamed.removeprefix("http://")}  # a site that has pointed its own name at this machine
            for origin, headers in ((None, {}), ("null", {}), (renamed, {}), (f"{ours}0", {}), (renamed, host)):
                with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                    await client.ws_connect(f"{game.address}socket", origin=origin, headers=headers)
            assert (await client.get(game.address, headers=host)).status == 403
            return (await client.get(game.address)).headers["Content-Security-Policy"]

    assert {"frame-ancestors 'none'", "connect-src 'self'"} <= set(asyncio.run(knock()).split("; "))


def test_a_match_survives_bad_messages_pauses_when_the_page_closes_and_is_saved(game):
    malformed = ["", "[1]", "[" * 9999, " " * (LONGEST + 1), command("quit"), FULL_THROTTLE | {"steer": float("nan")}]

    async def start(page):
        await page.next("status", phase="ready")
        for message in malformed:
            await page.send(message)
            while "malformed" not in (await page.next("notice"))["text"]:
                pass
        await page.send(command("resume"), FULL_THROTTLE)
        await page.next("picture", number=1)

    async def finish(page):
        await page.next("status", phase="paused")
        await page.send(command("resume"))
        await page.next("status", phase="over")
        await page.send(command("save"))
        while "Saved" not in (await page.next("notice"))["text"]:
            pass
        await page.send(command("rematch"))
        await page.next("picture", step=0)

    visit(game, start)
    visit(game, finish)
    (path,) = (game.folder / "recordings").iterdir()
    frames = list(read_recording(path))
    assert (len(frames), frames[0]["team2_is_person"], frames[0]["team1_name"]) == (20, [True, False], "AI")
    actions = [Controls(**frame["actions"][1]) for frame in frames]
    assert Controls(steer=0.25, acceleration=1) in actions and actions[-1] == Controls()  # closing let go of the keys
    (lesson,) = recorded_demonstrations([path], None)  # what `imitate` learns from: the person's kart alone
    np.testing.assert_array_equal(lesson.controls[:, 0], actions)
    assert np.isnan(lesson.controls[:, 1]).all()


def test_a_watched_team_that_crashes_forfeits_and_can_play_again(tmp_path):
    write_agent(tmp_path / "fragile", "assert self.step < 3, 'out of luck'")

    async def watch(page):
        for _ in range(2):
            assert not (await page.next("status", phase="ready"))["drives"]
            await page.send(command("resume"))
            result = (await page.next("status", phase="over"))["result"]
            assert result["score"] == [0, 3] and "out of luck" in result["forfeits"][0]
            await page.send(command("rematch"))

    with running_game(tmp_path, "AI", "--watch", "fragile", "--map_only") as game:
        visit(game, watch)


def test_alone_in_a_team_there_is_no_sidekick_to_order(tmp_path):
    async def order(page):
        assert not (await page.next("status", phase="ready"))["has_sidekick"]
        await page.send({"type": "signal", "gesture": "one"})
        assert "no sidekick" in (await page.next("notice"))["text"]

    with running_game(tmp_path, "AI", "-p", 1, "--map_only") as game:
        visit(game, order)


values = st.none() | st.floats() | st.integers() | st.text(max_size=4) | st.lists(st.floats(), max_size=3)


@given(st.sampled_from(sorted(FULL_THROTTLE)), values)
def test_no_message_gives_controls_out_of_range(field, value):
    assert read_message(json.dumps(FULL_THROTTLE)) == Drive(Controls(0.25, 1), 1)
    try:
        controls = read_message(json.dumps(FULL_THROTTLE | {field: value})).controls
    except UserError:
        return
    assert -1 <= controls.steer <= 1 and 0 <= controls.acceleration <= 1


def test_a_tap_between_two_steps_counts_once_and_the_brake_beats_the_throttle():
    person = Person("tux", lambda: None)
    person.enter(Seat(0, Rules(), False))

    def step(*changes):
        for controls in changes:
            person.press(Drive(controls, 0))
        return person.act(None, None)().controls[0]

    assert [step(Controls(steer=-1, fire=True), Controls()), step()] == [Controls(steer=-1, fire=True), Controls()]
    assert step(Controls(acceleration=1)) == step() == Controls(acceleration=1)
    assert step(Controls(acceleration=1, steer=1), Controls()) == Controls(steer=1)
    assert step(Controls(acceleration=1, brake=True)) == Controls(brake=True)
    for steer, is_sudden in ((0.1, False), (1, True)):
        person.press(Drive(Controls(steer=steer, brake=True), 0))
        assert person.has_news == is_sudden


@given(st.lists(st.booleans(), min_size=1, max_size=200))
def test_keys_bring_a_step_forward_but_the_match_keeps_real_time(has_news):
    pace = Pace(0)
    assert pace.next_start(True) < 0.06
    for steps, news in enumerate([*has_news, *[False] * 25]):
        now = pace.next_start(news)
        assert abs(now - steps * STEP_SECONDS) < 0.21
        pace.started(now)
    assert now == pytest.approx(steps * STEP_SECONDS)


def jpeg(frame):
    encoded = io.BytesIO()
    Image.fromarray(frame).save(encoded, "JPEG", quality=85)
    return encoded.getvalue()


def test_a_lesson_trains_a_reader_that_is_stored_only_on_request(tmp_path, monkeypatch, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(1)  # as in the reader's own process
    monkeypatch.setattr(hands, "saved_path", lambda: tmp_path / "hand.npz")
    monkeypatch.setattr(hands.Lesson, "train", partialmethod(hands.Lesson.train, steps=30))
    reader, frames = hands.Hands(), {gesture: jpeg(draw_hand(gesture)) for gesture in CLASSES}
    assert reader.answer(HandCommand.OPEN).reader == "default"
    for bad in (b"not a picture", jpeg(np.zeros((1500, 1500, 3), np.uint8))):
        assert "ignored" in reader.answer(Look(bad)).notice
    assert "first" in reader.answer(HandCommand.TRAIN).notice
    for gesture, frame in frames.items():
        assert all(reader.answer(Learn(frame, gesture)).sees_hand for _ in range(hands.Lesson.FEWEST))
    assert reader.answer(HandCommand.TRAIN).trained is not None
    reader._training.result()
    assert reader.answer(HandCommand.ASK_PROGRESS).reader == "personal"
    assert not list(tmp_path.iterdir())
    reader.answer(HandCommand.KEEP)
    next_time = hands.Hands()
    assert next_time.answer(HandCommand.OPEN).reader == "personal"
    assert next_time.answer(Look(frames[Gesture.TWO])).reading.gesture is Gesture.TWO
    assert next_time.answer(HandCommand.USE_DEFAULT).reader == "default"
