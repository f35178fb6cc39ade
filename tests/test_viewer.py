"""The replay viewer, in a real browser."""

from dataclasses import replace
from html import escape

import pytest
from conftest import open_browser
from pages import assert_all_in_view, assert_apart, click, press, resize, text, wait_for
from selenium.webdriver import ActionChains, Keys

from data.recordings import read_recording
from tournament.engine.game import Controls
from tournament.match.controllers import EngineAI, Manual
from tournament.match.loop import Match
from tournament.match.recording import frame_of
from tournament.match.rules import Rules
from tournament.replay.clips import clip_of
from tournament.replay.events import find_events
from tournament.replay.packing import pack
from tournament.replay.page import clip_link, clip_script, viewer_html, write_page
from tournament.replay.scenes import scene_of

MARKUP = "</script><img src=x onerror=ran=1>"
FIRST = 10  # the step at which the page starts


@pytest.fixture(scope="module")
def chromium():
    with open_browser() as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    chromium.get("about:blank")
    resize(chromium, 1366, 657)
    chromium.get_log("browser")
    return chromium


@pytest.fixture(scope="module")
def frames():
    """The engine's AI scores against a team that backs into the boards, and makes notes."""
    frames, blue = [], Manual(MARKUP, ["tux"] * 2)
    blue.controls = [Controls(steer=-0.5, brake=True, nitro=True), Controls(brake=True)]
    match = Match.between(EngineAI(), blue, Rules(steps=400, max_score=9))
    match.play([lambda step: frames.append(frame_of(step, False, False))])
    for step, frame in enumerate(frames):
        x, _, z = frame["soccer_state"]["ball"]["location"]
        plan = {"countdown": 1000 - step, MARKUP: MARKUP}
        frame["team2_notes"] = {"belief": [x + 3, z + 4, 1], "states": [MARKUP, "reverse"], "plan": plan}
    return frames


@pytest.fixture(scope="module")
def clip(frames):
    return clip_of([scene_of(frame) for frame in frames])


@pytest.fixture(scope="module")
def page(frames, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "match.html"
    write_page(frames[FIRST:], MARKUP, path, FIRST)
    return path


@pytest.fixture(scope="module")
def page_with_cameras(rendered, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "cameras.html"
    write_page(list(read_recording(rendered / "match.pkl"))[:30], "match.pkl", path)
    return path


def show(browser, page, step):
    browser.get(f"{page.as_uri()}#step={step}")
    wait_for_step(browser, step)


def wait_for_step(browser, step):
    wait_for(browser, lambda: text(browser, "step").startswith(f"step {step} of"))
    assert browser.find_element("id", "scrub").get_attribute("aria-valuenow") == str(step)


def scene(browser):
    return browser.execute_script("return stkReplay.viewer.map.scene")


def is_playing(browser):
    return browser.find_element("id", "play").get_attribute("aria-label") == "Pause"


def test_it_shows_the_recorded_places_controls_and_notes_as_text(browser, page, clip):
    show(browser, page, 55)
    karts = scene(browser)["karts"]
    assert [complex(*kart["position"]) for kart in karts] == clip.positions[55].tolist()
    assert [complex(*kart["heading"]) for kart in karts] == pytest.approx(clip.headings[55].tolist())
    assert complex(*scene(browser)["puck"]) == clip.puck[55]
    assert [kart["controls"] for kart in karts[:2]] == [None, [-0.5, 0, 1, 1, 0, 0, 0]]
    assert [lamp.text for lamp in browser.find_elements("css selector", ".controls .on")] == ["brake", "nitro", "brake"]
    assert [text(browser, name) for name in ("red-name", "blue-name", "clock")] == ["AI", MARKUP, "0:05.5"]
    click(browser, "[aria-controls=notes]")
    assert [value.text for value in browser.find_elements("tag name", "output")][1:] == ["945", MARKUP]
    assert float(browser.find_element("tag name", "output").text) == pytest.approx(5, abs=0.02)  # the belief's error
    click(browser, "button.reading:nth-child(2)")
    assert "plan.countdown: 601 to 990" in text(browser, "scrub")
    assert (browser.title, karts[1]["state"]) == (MARKUP, MARKUP)
    assert not browser.find_elements("tag name", "img") and not browser.get_log("browser")


def test_goals_and_stuck_karts_are_marked_and_the_paused_puck_is_not_drawn(browser, page, clip):
    events = find_events(clip)
    goal, spell = events.goals[0], events.stuck_spells[0]
    show(browser, page, goal.step + 5)
    assert (scene(browser)["puck"], scene(browser)["banner"], text(browser, "score")) == (None, "Goal for red", "1 : 0")
    assert complex(*scene(browser)["goal"]["position"]) == goal.position
    for kind, found in (("goal", events.goals), ("shot", events.shots), ("stuck", events.stuck_spells)):
        assert len(browser.find_elements("css selector", f"#scrub .{kind}")) == len(found) > 0
    show(browser, page, spell.end - 1)
    assert scene(browser)["karts"][spell.player]["stuck"]


def test_keys_and_buttons_work_whatever_was_clicked_last(browser, page, clip):
    show(browser, page, FIRST)
    goal = find_events(clip).goals[0].step
    click(browser, ".event.goal")
    assert is_playing(browser)
    wait_for(browser, lambda: text(browser, "score") != "0 : 0")
    press(browser, Keys.SPACE)
    paused = int(text(browser, "step").split()[1])
    assert not is_playing(browser) and paused >= goal
    press(browser, Keys.LEFT, Keys.LEFT, Keys.LEFT, Keys.RIGHT)
    wait_for_step(browser, paused - 2)
    for button, step in (("#back", paused - 3), ("#forward", paused - 2)):
        click(browser, button)
        wait_for_step(browser, step)
    press(browser, Keys.END)
    wait_for_step(browser, 399)
    show(browser, page, goal - 1)
    press(browser, "n")
    wait_for_step(browser, goal)


def test_the_address_holds_the_step_through_a_reload_and_back(browser, page):
    show(browser, page, FIRST)
    ActionChains(browser).click(browser.find_element("id", "scrub")).perform()
    middle = int(text(browser, "step").split()[1])
    assert abs(middle - (FIRST + 399) / 2) <= 1
    wait_for(browser, lambda: browser.current_url.endswith(f"#step={middle}"))
    browser.refresh()
    wait_for_step(browser, middle)
    browser.get("about:blank")
    browser.back()
    wait_for_step(browser, middle)


@pytest.mark.parametrize("size", [(1920, 1080), (1366, 657), (1000, 700), (844, 390), (390, 664), (320, 568)])
def test_cameras_map_and_buttons_fit_together(browser, page_with_cameras, size):
    resize(browser, *size)
    show(browser, page_with_cameras, 20)
    assert_all_in_view(
        browser, ["#score", ".name", ".with-camera", "#map", "#scrub", "#play", "#back", "#next", "#clock"]
    )
    wait_for(browser, "document.querySelector('.kart canvas').getContext('2d').getImageData(200, 200, 1, 1).data[3]")
    assert browser.find_element("css selector", ".with-camera").size["width"] > size[0] / 5


@pytest.mark.parametrize("size", [(1366, 657), (390, 664)])
def test_labels_stay_whole_and_apart_in_a_crowd_at_the_boards(browser, page, size):
    resize(browser, *size)
    show(browser, page, FIRST)
    script = """const { map } = stkReplay.viewer;
        map.draw({ karts: Array(4).fill({ position: arguments[0], heading: [0, 1], state: "getting behind" }) });
        return [map.labels, map.width, map.height]"""
    for point in ([45, 0], [-45, 0], [0, 78], [0, -78], [39, 52]):
        labels, width, height = browser.execute_script(script, point)
        assert len(labels) == 4
        assert_apart(labels)
        assert all(0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"] for box in labels)


def test_a_file_that_was_cut_off_says_so_and_plays_what_it_has(browser, page_with_cameras, tmp_path):
    whole = page_with_cameras.read_bytes()
    cuts = [
        whole.index(b"<style>") + 99,
        whole.index(b"class Viewer"),
        whole.index(b'.addClip("') + 99,
        len(whole) // 2,
    ]
    for cut in cuts:
        (tmp_path / f"{cut}.html").write_bytes(whole[:cut])
        browser.get((tmp_path / f"{cut}.html").as_uri())
        wait_for(browser, lambda: "cut off" in browser.find_element("tag name", "body").text)
    press(browser, Keys.END)
    wait_for_step(browser, 29)
    assert "no cameras from step" in text(browser, "notice")


def test_another_page_opens_its_own_clips_and_those_beside_it(browser, clip, tmp_path):
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips/beside.js").write_bytes(clip_script("beside", pack(replace(clip, remark=MARKUP))))
    links = "".join(
        f'<a id="{name}" href="{escape(clip_link(name, 399))}">{name}</a> ' for name in ("inside", "beside", "lost")
    )
    viewer = viewer_html({"inside": pack(replace(clip, remark="kept here"))}, "clips")
    (tmp_path / "report.html").write_text(f"<!doctype html><meta charset=utf-8>{links}{viewer}", "utf-8")
    browser.get((tmp_path / "report.html").as_uri())
    notice = "return stkReplay.viewer.part('notice').textContent"
    for name, expected in (("inside", "kept here"), ("beside", MARKUP), ("lost", "clips/lost.js is missing")):
        click(browser, f"#{name}")
        wait_for(browser, lambda expected=expected: expected in browser.execute_script(notice))
        assert browser.execute_script("return stkReplay.viewer.clip && stkReplay.viewer.row") == (
            None if name == "lost" else 399
        )
        press(browser, Keys.ESCAPE)
        wait_for(browser, lambda: browser.current_url.endswith("report.html"))
    with pytest.raises(ValueError, match="name"):
        clip_link("../other")
