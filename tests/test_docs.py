import re
import shlex
import shutil

import pytest
from conftest import ROOT, write_agent
from PIL import Image

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [code for page in PAGES for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)]


@pytest.mark.parametrize(
    "code", [code for code in EXAMPLES if "class Team" not in code], ids=lambda code: code.split()[1]
)
def test_python_examples_run(code, frames):
    """test_environment plays the example of a team."""
    names = {}
    exec(code.replace("runs/mine", str(frames)), names)
    assert "label" in names or "rewards" in names  # its loop ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    assert all((page.parent / target).exists() for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], target


# Later flags win, so these shrink each command and leave the rest of it as the page has it.
SMALL = {
    "tournament.runner": "-f 25 --graphics fast",
    "tournament.league": "--games 2 -f 5 --graphics fast",
    "tournament.check": "-f 3 --graphics fast",
    "tournament.grade": "--opponents AI --graphics fast --act_timeout 0.001",  # time-outs cut its fixed schedule short
    "tournament.replay": "--end 23",
    "vision.evaluate": "--hd_frames 0",
    "tournament.papers": "--size tiny",
    "tournament.collect": "-n 40 --graphics fast -j 1",
    "tournament.collect groups": "-n 808 --graphics fast",
    "tournament.selfplay": "--samples 0.001 --matches 64 --games 4",
    "tournament.selfplay.choose": "--last 1 --games 1 --opponents AI",
    "tournament.selfplay --agent": "--samples 0.006 --matches 64 --test_games 1 --opponents AI",
    "tournament.imitate": "--rounds 1 --games 1 --epochs 1 -f 30 --test_games 1 --opponents AI -j 1",
    "tournament.tune": "--trials 2 --test_games 3 -f 5 --opponents idle_agent -j 1",
    "vision.train": "--epochs 1",
    "vision.pretrain": "--epochs 1",
}
MANUAL = [page for page in PAGES if page.name != "results.md"]


def commands_on(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    lines = [line for block in blocks for line in block.splitlines() if line.startswith("python -m")]
    return [shlex.split(line, comments=True)[2:] for line in lines]


@pytest.mark.parametrize("page", [*filter(commands_on, MANUAL)], ids=lambda page: page.name)
def test_each_pages_commands_run_in_order(page, cli, tmp_path):
    for name in ("old_agent", "new_agent", "my_agent", "entries/a"):
        write_agent(tmp_path / name)
    shutil.make_archive(tmp_path / "submissions" / "a", "zip", tmp_path / "entries")
    Image.new("RGB", (400, 300)).save(tmp_path / "frame.png")
    for words in commands_on(page):
        done = cli(*words, *SMALL.get(" ".join(words[:2]), SMALL.get(words[0], "")).split())
        assert done.stdout
        assert "forfeits" not in done.stderr
