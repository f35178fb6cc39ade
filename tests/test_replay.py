import imageio_ffmpeg
from conftest import write_agent
from PIL import Image
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait


def test_mp4_and_gif_hold_the_chosen_steps(cli, rendered, tmp_path):
    for name in ("clip.mp4", "clip.gif"):
        cli("tournament.replay", rendered / "match.pkl", "-o", name, "--start", 20, "--end", 30)
    assert imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "clip.mp4"))[0] == 10
    assert Image.open(tmp_path / "clip.gif").n_frames == 10


def test_the_page_plays_scrubs_and_jumps_to_goals(cli, rendered, tmp_path, browser):
    cli("tournament.replay", rendered / "match.pkl", "-o", "match.html")
    browser.get((tmp_path / "match.html").as_uri())
    score, scrub, play = (browser.find_element("id", name) for name in ("score", "scrub", "play"))
    assert score.text == "red 0 : 0 blue"
    assert browser.find_element("id", "cameras").get_property("naturalWidth") == 600
    scrub.send_keys(webdriver.Keys.END)
    assert score.text == "red 1 : 0 blue"
    browser.find_element("css selector", "#goals button").click()
    assert (score.text, play.text) == ("red 0 : 0 blue", "Pause")
    WebDriverWait(browser, 20).until(lambda _: score.text == "red 1 : 0 blue")
    assert not browser.get_log("browser")


def test_an_agents_notes_stay_text(cli, tmp_path, browser):
    text = "</script><script>window.ran=1</script>"
    write_agent(tmp_path / "noisy", f"Team.notes = lambda self: {{'states': [{text!r}], 'belief': 'here'}}", top="")
    with (tmp_path / "noisy/__init__.py").open("a") as file:
        file.write("    def notes(self): pass\n")
    cli("tournament.runner", "noisy", "AI", "-f", 3, "-s", "<i>.pkl")
    cli("tournament.replay", "<i>.pkl", "-o", "match.html")
    browser.get((tmp_path / "match.html").as_uri())
    assert browser.execute_script("return [window.ran, steps[0].karts[0][5]]") == [None, text]
    assert browser.find_element("tag name", "h1").text == "<i>.pkl"
