"""What `bundle` packs, leaves out and refuses."""

# ruff: noqa: F811

import ast
import json
import os
import sys
import zipfile
from pathlib import PurePosixPath

import pytest
from conftest import ROOT, write_agent
from in_process import run_here  # noqa: F401

from agents.teams import SHIPPED
from data.storage.weights import load_weights, save_weights
from data.support.errors import UserError
from tournament.bundle.packing import as_handed_in, pack
from tournament.bundle.selection import Selector
from tournament.bundle.sources import Gatherer
from tournament.course.libraries import LIBRARIES
from tournament.entrants.sources import find_team

HERE = "os.path.dirname(__file__)"
KEY = "-----BEGIN " + "RSA PRIVATE KEY-----"


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def weights_in(archive):
    with zipfile.ZipFile(archive) as zipped:
        return sorted(zipped.read(name) for name in zipped.namelist() if name.endswith((".npz", ".pt")))


@pytest.mark.parametrize("name", SHIPPED)
def test_play_time_code_needs_only_the_graders_libraries_and_parses_on_python_3_9(name):
    gatherer = Gatherer()
    gatherer.add_shipped(find_team(name))
    trees = [ast.parse(code, feature_version=(3, 9)) for path, code in gatherer.files.items() if path.suffix == ".py"]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert {module.partition(".")[0] for module in imported} - sys.stdlib_module_names <= LIBRARIES - {"pystk"}


def test_a_bundle_plays_exactly_as_its_source_does_with_the_weights_of_another_team(cli, tmp_path):
    output = cli("tournament.bundle", "our_agent_true", "-o", "ours.zip").stdout
    assert weights_in(tmp_path / "ours.zip") == [(ROOT / "agents/teams/our_agent.npz").read_bytes()]
    assert "weights of this kit, which you did not train: _kit/agents/teams/our_agent.npz" in output
    assert "saved as TorchScript" in output
    results = []
    for team in ("our_agent_true", "ours.zip"):
        cli("tournament.runner", team, "AI", "--seed", 3, "-m", 1, "--json", "r.json")
        result = json.loads((tmp_path / "r.json").read_text())
        results.append((result["score"], result["steps"]))
    assert results[0] == results[1]


def test_state_agents_bundle_is_one_network_that_keeps_the_rules(cli, tmp_path):
    cli("tournament.bundle", "state_agent", "-o", "ours.zip")
    assert weights_in(tmp_path / "ours.zip") == [(ROOT / "agents/teams/one_network.pt").read_bytes()]
    assert not [
        name for name in zipfile.ZipFile(tmp_path / "ours.zip").namelist() if "roles" in name or "driver" in name
    ]
    assert "It follows the protocol." in cli("tournament.check", "ours.zip", "-f", 10).stdout


def copy_with_a_change(original, kind, path):
    about, arrays = load_weights(original, kind)
    save_weights(path, kind, about, {name: (array * 0.99).astype(array.dtype) for name, array in arrays.items()})
    return path.read_bytes()


def test_weights_that_the_user_gives_replace_ours(cli, tmp_path):
    detector = copy_with_a_change(ROOT / "vision/detector.npz", "detector", tmp_path / "detector.npz")
    driver = copy_with_a_change(ROOT / "agents/teams/our_agent.npz", "policy", tmp_path / "policy.npz")
    output = cli("tournament.bundle", "our_agent:policy.npz", "--model", "detector.npz", "-o", "ours.zip").stdout
    assert weights_in(tmp_path / "ours.zip") == sorted([detector, driver])
    assert "code of this kit" in output and "weights of this kit" not in output
    assert {name.partition("/")[0] for name in zipfile.ZipFile(tmp_path / "ours.zip").namelist()} == {"image_agent"}


def test_from_nothing_to_a_submission(cli):
    cli("tournament.new", "image_agent")
    assert "It follows the protocol." in cli("tournament.check", "image_agent", "-f", 4, "--graphics", "fast").stdout
    assert "loads and acts on its own" in cli("tournament.bundle", "image_agent", "-o", "mine.zip").stdout


def test_it_lists_what_it_packs_and_what_it_leaves_out(cli, tmp_path):
    act = f"if self.step == 500: open({HERE} + f'/phase{{self.step}}.pt')"
    package = write_agent(tmp_path / "mine", act, top=f"import matplotlib; open({HERE} + '/model.th').close()")
    needed = {"model.th": "", "phase500.pt": "", "README.md": "", "train.py": "import vision.train", "maps/a.png": ""}
    unwanted = ["kaggle.json", "id_rsa", "runs/1/best.pt", "wandb/log", "env/pyvenv.cfg", "old.zip", "unused.pt"]
    write_files(package, needed | dict.fromkeys(unwanted, "") | {f"frames/{n}.npz": "" for n in range(20)})
    write_files(package, {".gitignore": "*.th\nscratch.py", "scratch.py": "", "deploy.py": f"key = {KEY!r}"})
    write_files(tmp_path, {"private/notes.py": ""})
    (package / "notes.py").symlink_to(tmp_path / "private/notes.py")
    (package / "linked").symlink_to(tmp_path / "private")
    (package / "circle").symlink_to(package)
    output = cli("tournament.bundle", "mine", "-o", "mine/old.zip", "--include", "maps/*").stdout
    packed, left_out = output.split("Left out")
    assert sorted(zipfile.ZipFile(package / "old.zip").namelist()) == sorted(
        f"mine/{name}" for name in ("__init__.py", *needed)
    )
    assert all(name in packed for name in needed)
    for name in (*unwanted, "frames", "scratch.py", "deploy.py", "notes.py", "linked", "circle"):
        assert f"  {name.partition('/')[0]}" in left_out
    assert "of this kit" not in output


@pytest.mark.parametrize(("name", "cause"), [("token.txt", "looks like a secret"), ("shared/w.pt", "Copy it in")])
def test_a_secret_or_a_link_that_the_agent_needs_is_an_error(tmp_path, name, cause):
    package = write_agent(tmp_path / "mine")
    write_files(tmp_path, {"mine/token.txt": "", "elsewhere/w.pt": ""})
    (package / "shared").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UserError, match=cause):
        Selector(package, [package / name]).select()


@pytest.mark.parametrize(
    "code",
    ["'late_7.pt'", "f'late_{n}.pt'", "'late_%d.pt' % n", "'late_' + str(n) + '.pt'", "glob('*.pt')", "os.listdir()"],
)
def test_weights_that_are_opened_late_go_in_however_they_are_named(tmp_path, code):
    write_files(tmp_path, {"__init__.py": "from .a import b", "a/b.py": code, "late_7.pt": ""})
    assert PurePosixPath("late_7.pt") in Selector(tmp_path, []).select().taken


def test_only_an_agent_that_needs_this_kit_is_judged_as_its_bundle(tmp_path):
    plain = find_team(str(write_agent(tmp_path / "plain", top="from tournament.utils import load_recording")))
    needy = find_team(str(write_agent(tmp_path / "needy", top="from data.camera import WIDTH")))
    said = []
    assert as_handed_in(plain, tmp_path / "b.zip", said.append) == plain
    assert as_handed_in(needy, tmp_path / "b.zip", said.append).where == str(tmp_path / "b.zip")
    assert len(said) == 1 and "needy/_kit/data/camera.py" in zipfile.ZipFile(tmp_path / "b.zip").namelist()


@pytest.mark.parametrize(("first_line", "encoding"), [("", "utf-8-sig"), ("# coding: latin-1\r\n", "latin-1")])
def test_rewriting_an_import_keeps_the_rest_of_a_file_however_it_was_saved(first_line, encoding):
    gatherer, path = Gatherer(), PurePosixPath("player.py")
    gatherer.add_code(path, f"{first_line}name = 'é'; from data.camera import WIDTH\r\n".encode(encoding))
    assert ast.unparse(ast.parse(gatherer.files[path])) == "name = 'é'\nfrom ._kit.data.camera import WIDTH"


def test_a_module_of_its_own_is_not_taken_for_ours(tmp_path):
    package = write_agent(tmp_path / "mine", top=f"sys.path.append({HERE}); import data; data.MINE")
    write_files(package, {"data.py": "MINE = 1"})
    assert sorted(map(str, pack(find_team(str(package))).files)) == ["__init__.py", "data.py"]


def test_a_folder_that_python_cannot_import_is_packed_under_its_types_name(tmp_path):
    assert pack(find_team(str(write_agent(tmp_path / "try 2.1")))).name == "state_agent"


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ({"karts": ("tux", "tux")}, "must return a list"),
        ({"top": "open('mine/__init__.py').close()"}, "never changes into your folder"),
        ({"top": "open(os.environ['OUTSIDE']).close()"}, "weights.txt, which is not in the zip"),
        ({"act": "import psutil"}, "psutil is not on the grader"),
    ],
)
def test_what_the_course_would_mark_0_is_not_written(run_here, tmp_path, monkeypatch, agent, cause):
    write_files(tmp_path, {"weights.txt": "1", "x.zip": "the earlier one"})
    monkeypatch.setenv("OUTSIDE", str(tmp_path / "weights.txt"))
    os.utime(tmp_path / "weights.txt", (0, 0))
    write_agent(tmp_path / "mine", **agent)
    with pytest.raises(UserError, match=cause):
        run_here("tournament.bundle", "mine", "-o", "x.zip")
    assert (tmp_path / "x.zip").read_text() == "the earlier one"


def test_a_large_zip_is_written_with_a_warning_and_never_replaces_its_source(run_here, tmp_path):
    (write_agent(tmp_path / "mine", top="WEIGHTS = 'big.pt'") / "big.pt").write_bytes(os.urandom(10 * 2**20))
    output = run_here("tournament.bundle", "mine", "-o", "x.zip")
    assert "warns above 10 MB" in output and "big.pt (10.0 MB)" in output
    with pytest.raises(UserError, match="needs"):
        run_here("tournament.bundle", "x.zip", "-o", "x.zip")
