import os
import subprocess
import sys
import venv

import pytest
from conftest import ENVIRONMENT, ROOT

from data.support.errors import UserError
from tournament.setup import cache, system


def test_a_second_set_up_changes_nothing_and_checks_a_frame(cli):
    output = cli("tournament.setup").stdout
    assert "engine: already there; data: already there" in output
    assert "puck pixels" in output


def test_a_folder_that_is_not_game_data_is_refused(cli, tmp_path):
    assert "not SuperTuxKart's data" in cli("tournament.setup", "--assets", tmp_path, status=1).stderr


def test_an_interrupted_entry_leaves_nothing_and_is_made_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def interrupted(output, scratch):
        (output / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.cached("entry", interrupted)
    assert not [path for path in cache.cache_root().iterdir() if path.is_dir()]
    entry = cache.cached("entry", lambda output, scratch: (output / "whole").touch())
    assert [path.name for path in cache.cached("entry", interrupted).iterdir()] == ["whole"]
    assert entry.name == "entry"


def test_a_killed_set_up_and_its_surviving_child_cannot_spoil_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    child = "kill -9 $PPID; read go; touch $0/late; echo done"
    make = f"lambda output, _: subprocess.run(['sh', '-c', {child!r}, output])"
    script = f"import subprocess; from tournament.setup.cache import cached; cached('entry', {make})"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as killed:
        assert killed.wait() == -9

        def while_the_child_writes(output, scratch):
            assert killed.communicate("go\n")[0] == "done\n"
            (output / "whole").touch()

        entry = cache.cached("entry", while_the_child_writes)
    assert [path.name for path in entry.iterdir()] == ["whole"]
    assert [path for path in cache.cache_root().iterdir() if path.is_dir()] == [entry]


def test_a_user_who_is_not_root_is_given_the_one_command(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(system.shutil, "which", lambda tool: None if tool == "g++" else tool)
    with pytest.raises(UserError, match=r"sudo apt-get install -y g\+\+"):
        system.provide(system.missing_packages(to_build=True), needs_package_lists=False)


@pytest.mark.parametrize(
    ("sabotage", "remedy"),
    [
        ("sys.modules['pystk'] = None", "python -m tournament.setup"),
        ("import pystk_data; pystk_data.data_dir = '/nowhere'", "python -m tournament.setup"),
        ("import os; os.environ['__EGL_VENDOR_LIBRARY_DIRS'] = '/nowhere'", "apt-get install"),
    ],
)
def test_a_missing_part_gets_its_remedy(sabotage, remedy, tmp_path):
    script = f"import runpy, sys; {sabotage}; runpy.run_module('tournament.runner', run_name='__main__')"
    arguments = ["AI", "AI", "-s", "match.pkl", "--record_images"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert remedy in done.stderr
    assert "Traceback" not in done.stderr


def test_links_win_over_installed_modules_and_leave_pips_builds_working(tmp_path):
    venv.create(tmp_path / "env")
    python, (packages,) = tmp_path / "env/bin/python", tmp_path.glob("env/lib/*/site-packages")
    for module in ("pystk", "pystk_data"):
        (packages / f"{module}.py").write_text("raise ImportError")
        (tmp_path / f"{module}.py").write_text("print('linked')")
        script = f"from tournament.setup.links import link; link({module!r}, {str(tmp_path)!r})"
        subprocess.run([python, "-c", script], env=ENVIRONMENT, check=True)
    assert subprocess.check_output([python, "-Ic", "import pystk, pystk_data"], text=True).split() == ["linked"] * 2
    (tmp_path / "backend.py").write_text("import math; raise SystemExit(f'the backend ran: {math.pi}')")
    (tmp_path / "pyproject.toml").write_text("[build-system]\nrequires=[]\nbuild-backend='backend'\nbackend-path=['.']")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-index", tmp_path]
    assert "the backend ran: 3.14" in subprocess.run(pip, capture_output=True, text=True).stderr
