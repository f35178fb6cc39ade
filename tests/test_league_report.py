import pytest
from conftest import open_browser
from pretend_league import by_chance, play, scripted
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from tournament.entrants.sources import find_team
from tournament.league.competition import play_league
from tournament.league.organiser import Venue
from tournament.league.outputs import write_reports
from tournament.league.plans import Plan, Ranking, Schedule
from tournament.league.rematch import Rematches
from tournament.match.rules import Rules

HOSTILE = '<img src=x onerror="document.title=1"></script>'
NAMES = ["first", "__proto__", "a & b #1", "José", "AI", "a_long_name_" * 5, "x" * 60, HOSTILE]
DESKTOP, PHONE = (1200, 800), (360, 740)


class Reader:
    def __init__(self, driver):
        self.driver = driver

    def open(self, league, folder, size=DESKTOP):
        write_reports(league, folder)
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get((folder / "report.html").as_uri())

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def find(self, selector, number=0):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)[number]

    def click(self, selector, text=None):
        target = self.find(selector, self.texts(selector).index(text) if text else 0)
        self.run("arguments[0].scrollIntoView({block: 'center'})", target)
        target.click()
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def wait_for(self, script):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: self.run(script))


@pytest.fixture(scope="module")
def driver():
    with open_browser() as driver:
        yield driver


@pytest.fixture
def reader(driver):
    yield Reader(driver)
    assert [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_an_instructor_sorts_filters_and_follows_a_pairing(reader, tmp_path):
    league = play(NAMES, Plan(2), by_chance(NAMES, [HOSTILE]))
    reader.open(league, tmp_path)
    assert reader.texts("td.name") == [row.name for row in league.standings]
    assert reader.texts("td .rank") == [str(row.rank) for row in league.standings]
    assert "Every team met every other 4 times" in reader.texts("footer")[0]
    reader.click("th button", "Lost")
    assert reader.texts("td.name") == [row.name for row in sorted(league.standings, key=lambda row: -row.losses)]
    reader.find("input").send_keys("JOS")
    assert reader.texts("td.name") == ["José"]

    reader.click("#tabs a", "Grid")
    best, second = (row.name for row in league.standings[:2])
    met = [match for match in league.matches if set(match.names) == {best, second}]
    leads = [each.scored - each.conceded for match in met for each in match.appearances() if each.name == best]
    assert reader.texts(".square td a")[0] == f"{sum(n > 0 for n in leads)}–{sum(n < 0 for n in leads)}"
    reader.click(".square td a")
    assert reader.texts("td.score") == ["{} : {}".format(*match.result.score) for match in met]
    Select(reader.find("select", 1)).select_by_value("")
    Select(reader.find("select", 2)).select_by_value("forfeit")
    assert reader.texts("td.name").count(HOSTILE) == len(reader.texts("td.score")) == 4
    number = int(reader.texts("td a")[0].removeprefix("#")) - 1
    reader.click("td a")
    fault, command = reader.texts("pre")
    assert fault.endswith("ValueError: </script><b>no")
    assert command == Rematches(league).command(league.matches[number])
    reader.click(".scoreline a", HOSTILE)
    assert reader.texts("h2.team bdi") == [HOSTILE]
    assert len(reader.texts(".chip.lost")) == 28
    assert reader.texts("img") == []
    assert reader.texts("pre")[0].startswith("Its act raised") and reader.texts("pre code") == ["act"]


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_every_view_of_a_tournament_fits_the_screen(reader, tmp_path, size):
    league = play(NAMES, Plan(1, ranking=Ranking.WINS, groups=2, knockout=6), by_chance(NAMES, [HOSTILE]))
    reader.open(league, tmp_path, size)
    overflow = "return [...document.querySelectorAll(arguments[0])].some(e => e.scrollWidth > e.clientWidth)"
    tabs = reader.texts("#tabs a")
    assert tabs == ["Standings", "Knockout", "Grid", "Matches", "Styles", "Problems"]
    for tab in tabs:
        reader.click("#tabs a", tab)
        assert reader.texts("[aria-current=page]") == [tab]
        assert not reader.run(overflow, "html" if tab in ("Grid", "Styles") else "html, .sheet"), tab
        assert not {"undefined", "NaN", "null", "act_ms"} & set(reader.find("main").text.split())
    reader.click("#tabs a", "Knockout")
    assert reader.texts(".through a") == [tie.winner for ties in league.bracket for tie in ties]
    boxes = reader.run("return [...document.querySelectorAll('.tie')].map(e => e.getBoundingClientRect().toJSON())")
    assert all(lower["top"] >= upper["bottom"] for upper, lower in zip(boxes[:3], boxes[1:4]))
    reader.click(".champion a")
    assert reader.texts("h2.team bdi") == [league.standings[0].name]
    assert not reader.run(overflow, "html, .sheet")


def test_it_says_what_was_left_out_and_what_a_head_to_head_found(reader, tmp_path):
    decide = scripted(lambda red, blue, start: (3, 0) if red == "a" else (0, 3))
    plan = Plan(50, schedule=Schedule.HEAD_TO_HEAD)
    reader.open(play("ab", plan, lambda fixture: decide(fixture) if fixture.start else None), tmp_path)
    assert "a is stronger after 16 matches" in reader.find("header").text
    assert "failed in 2 matches" in reader.find("#left-out").text
    assert reader.texts("#left-out li") == [f"{pair}: the engine's process died" for pair in ("a v b", "b v a")]


@pytest.mark.parametrize(("goals", "honours"), [(0, set()), (1, {"Best attack", "Best defence"})])
def test_an_honour_needs_a_team_that_did_worse(reader, tmp_path, goals, honours):
    decide = scripted(lambda red, blue, start: (goals * (red == "a"), goals * (blue == "a")))
    reader.open(play("abc", Plan(1), decide), tmp_path)
    (cards,) = reader.texts(".cards")
    assert {label for label in ("Best attack", "Best defence") if label in cards} == honours


def test_a_real_match_is_one_click_from_its_replay(reader, tmp_path):
    teams = [find_team("state_agent_0_1"), find_team("AI")]
    league = play_league(teams, Plan(1, rules=Rules(max_score=99)), Venue(tmp_path))
    assert all((tmp_path / match.replay).stat().st_size < 50_000 for match in league.matches)
    reader.open(league, tmp_path)
    reader.click("#tabs a", "Matches")
    for _ in range(2):
        reader.click("th button", "Match")
    reader.click("td .watch")
    assert reader.wait_for("return stkReplay.viewer.clip?.names") == ["AI", "state_agent_0_1"]
    reader.run("stkReplay.viewer.seek(stkReplay.viewer.clip.last)")
    assert reader.run("return stkReplay.viewer.part('score').textContent") == reader.texts("td.score")[0]
    reader.driver.back()
    reader.wait_for("return !stkReplay.viewer.clip")
    assert reader.texts("td a")[0] == "#2"  # still sorted


def test_a_class_of_100_makes_a_small_page(reader, tmp_path):
    names = [f"student_{number}" for number in range(101)]
    reader.open(play(names, Plan(1), by_chance(names, replay="replays/0123456789abcdef.js")), tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 1_000_000
    assert reader.run("return document.querySelectorAll('*').length") < 10_000
    reader.click("#tabs a", "Matches")
    reader.click(".pager button", "Next")
    assert "51 to 100 of 10,100" in reader.texts(".pager")[0]
