"""The play page in a real browser, with a file as its webcam."""

import imageio_ffmpeg
import numpy as np
import pytest
from conftest import open_browser
from pages import assert_all_in_view, click, press, resize, running_game, text, wait_for
from selenium.webdriver import ActionChains, Keys

from vision.gestures import Gesture
from vision.gestures.drawn import draw_hand

PICTURE = "view.history.at(-1)"
PERSON, SIDEKICK = f"{PICTURE}.karts[0]", f"{PICTURE}.karts[2]"
FAKE_GAMEPAD = """
    window.pad = { axes: [0, 0], buttons: Array.from({ length: 17 }, () => ({ value: 0, pressed: false })) };
    navigator.getGamepads = () => [null, pad];
    dispatchEvent(new Event("gamepadconnected"));"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """Its webcam shows a wall, two fingers and then a fist, over and over."""
    path = tmp_path_factory.mktemp("webcam") / "signs.y4m"
    video = imageio_ffmpeg.write_frames(str(path), (640, 480), fps=2, codec="wrapped_avframe", quality=None)
    video.send(None)
    for frame in [
        np.full((480, 640, 3), 200, np.uint8),
        *[draw_hand(Gesture.TWO)] * 4,
        *[draw_hand(Gesture.FIST, seed=3)] * 4,
    ]:
        video.send(frame)
    video.close()
    with open_browser("use-fake-device-for-media-stream", f"use-file-for-fake-video-capture={path}") as driver:
        yield driver


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    with running_game(tmp_path_factory.mktemp("page"), "idle_agent", "--map_only", "-f", 99999, "-m", 999) as game:
        yield game


@pytest.fixture
def browser(chromium, game):
    """At the kick-off of a new match."""
    chromium.get(game.address)
    resize(chromium, 1000, 600)
    if wait_for(chromium, "['ready', 'paused'].find(phase => phase === view.status.phase)") == "paused":
        click(chromium, "#rematch")
    wait_for_phase(chromium, "ready")
    return chromium


def wait_for_phase(browser, phase):
    wait_for(browser, f"view.status.phase === '{phase}'")


def allow_camera(browser, setting):
    browser.execute_cdp_cmd("Browser.setPermission", {"permission": {"name": "camera"}, "setting": setting})


def test_the_keyboard_and_a_gamepad_drive_and_a_hidden_page_pauses(browser, game):
    press(browser, Keys.ENTER)
    wait_for_phase(browser, "playing")
    ActionChains(browser).key_down(Keys.UP).key_down("d").perform()
    wait_for(browser, f"{PERSON}.velocity[0] > 1")  # red starts towards +z, so +x is to its right
    assert browser.execute_script(f"return {PERSON}.controls") == [1, 1, *[False] * 5]
    ActionChains(browser).key_up(Keys.UP).key_up("d").perform()
    browser.execute_script(FAKE_GAMEPAD + "pad.axes[0] = -0.56; pad.buttons[7].value = 0.3; pad.buttons[5].value = 1")
    wait_for(browser, f"String({PERSON}.controls) === '-0.5,0.3,false,false,true,false,false'")
    first_tab = browser.current_window_handle
    browser.execute_cdp_cmd("Emulation.setFocusEmulationEnabled", {"enabled": False})
    browser.switch_to.new_window()
    browser.close()
    browser.switch_to.window(first_tab)
    wait_for_phase(browser, "paused")
    click(browser, "#save")
    wait_for(browser, lambda: "Saved" in text(browser, "notice"))
    assert len(list(game.folder.glob("recordings/*.pkl"))) == 1 and not browser.get_log("browser")


def test_a_refused_camera_gets_a_notice_and_the_keys_give_the_orders(browser):
    allow_camera(browser, "denied")
    click(browser, "#camera-on")
    wait_for(browser, lambda: "refused" in text(browser, "notice"))
    press(browser, "3", "1")
    wait_for(browser, lambda: text(browser, "queue") == "followattack")
    press(browser, "5", Keys.ENTER)
    wait_for(browser, f"{SIDEKICK}.state === 'follow'")
    assert text(browser, "plan") == "attack"
    press(browser, "4")
    wait_for(browser, lambda: (text(browser, "task"), text(browser, "plan")) == ("Stopped", ""))


def test_two_fingers_and_a_fist_send_the_kart_to_the_clicked_spot(browser, game):
    spot, rink = [-25, -20], browser.find_element("id", "map")
    left, top = browser.execute_script("return view.map.pixel(arguments[0])", spot)
    allow_camera(browser, "granted")
    click(browser, "#camera-on")
    wait_for(browser, "part('task').textContent === 'Guarding the spot'")
    assert "%" in wait_for(browser, "part('reading').textContent.includes('fist') && part('reading').textContent")
    click(browser, "#teach")
    wait_for(browser, "part('lesson-progress').value > 0")
    click(browser, "#lesson-cancel")
    click(browser, "#camera-off")
    press(browser, Keys.ENTER)
    wait_for_phase(browser, "playing")
    offset = (left - rink.size["width"] / 2, top - rink.size["height"] / 2)
    ActionChains(browser).move_to_element_with_offset(rink, *offset).click().perform()
    wait_for(browser, f"distance(view.spot, {spot}) < 1")
    wait_for(browser, f"{SIDEKICK}.state === 'guard' && distance({SIDEKICK}.position, {spot}) < 5")
    assert {path.suffix for path in game.folder.rglob("*") if path.is_file()} <= {".pkl"}  # no frame was stored


def test_the_camera_the_map_and_the_orders_fit_every_size(chromium, tmp_path):
    with running_game(tmp_path, "idle_agent", "--graphics", "fast") as game:
        chromium.get(game.address)
        wait_for_phase(chromium, "ready")
        press(chromium, Keys.ENTER)
        wait_for(chromium, "view.cards[0].camera.getContext('2d').getImageData(200, 200, 1, 1).data[3]")
        press(chromium, "p")
        wait_for_phase(chromium, "paused")
        for size in ((1920, 1080), (1366, 657), (1000, 700), (700, 900), (390, 740)):
            resize(chromium, *size)
            assert_all_in_view(chromium, ["#score", "#pause", ".with-camera", "#map", ".signs button", "#camera-on"])
            assert_all_in_view(chromium, ["#go"])
    wait_for(chromium, lambda: "stopped" in text(chromium, "menu-heading"))
