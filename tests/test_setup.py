import os
import platform
import subprocess
import sys
import sysconfig
import venv

import numpy as np
import pytest
from conftest import ENVIRONMENT, ROOT

from data.support.errors import UserError
from data.support.system import native
from tournament.engine.installation import data_folder
from tournament.setup import __main__ as command
from tournament.setup import build, cache, links, selftest, stock, system


def test_a_second_set_up_changes_nothing_and_checks_a_frame(cli):
    output = cli("tournament.setup").stdout
    assert "engine: already there; data: already there" in output
    assert "`fast` drew" in output and "`lit` drew" in output


def test_the_self_test_refuses_wrongly_lit_ice():
    with pytest.raises(UserError, match="colour"):
        selftest.check("lit", np.full((300, 400, 3), (114, 149, 152), np.uint8), label={})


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


def test_the_courses_way_of_using_ray_works(tmp_path, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    (tmp_path / "ray").mkdir()
    (tmp_path / "ray/__init__.py").write_text("remote = 'as before'")
    (tmp_path / "ray/types.py").write_text("from ray import remote; ObjectRef = 'found'")
    script = f"import site; site.addsitedir({str(tmp_path)!r}); import ray; print(ray.remote, ray.types.ObjectRef)"
    course = [sys.executable, "-IS", "-c", script]
    assert "no attribute 'types'" in subprocess.run(course, capture_output=True, text=True).stderr
    links.install_ray_hook()
    assert subprocess.check_output(course, text=True) == "as before found\n"


@pytest.mark.parametrize(
    ("version", "is_linux", "machine", "outcome"),
    [
        ((3, 10), True, "x86_64", "wheel"),
        ((3, 10), True, "aarch64", "build"),
        ((3, 12), True, "x86_64", "build"),
        ((3, 10), False, "arm64", "wheel"),
        ((3, 12), False, "AMD64", "refusal"),
    ],
)
def test_a_wheel_is_expected_only_where_one_exists(version, is_linux, machine, outcome, monkeypatch):
    monkeypatch.setattr(build, "sys", type("sys", (), {"version_info": version}))
    monkeypatch.setattr(build, "IS_LINUX", is_linux)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    assert build.has_wheel() == (outcome == "wheel")
    if outcome == "refusal":
        with pytest.raises(UserError, match=r"needs Python 3\.10"):
            build.check_possible()
    else:
        build.check_possible()


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """Nothing is cached or installed, the engine must not be built, and PATH has only the scripts that a test adds."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(stock, "installed_game_folders", list)
    monkeypatch.setattr(system, "missing_packages", lambda to_build: [])
    monkeypatch.setattr(build, "download", lambda: None)
    monkeypatch.setattr(build, "engine_folder", lambda: pytest.fail("the build began"))

    def add_program(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return add_program


@pytest.mark.parametrize(
    ("version", "message"),
    [(None, "Install SuperTuxKart 1.4 or"), ("1.4+dfsg-2", "mirror is down"), ("1.5+dfsg-1", "newer than 1.4")],
)
def test_data_that_cannot_be_had_is_reported_before_the_build(version, message, bare_machine):
    if version:
        bare_machine("apt-cache", f"echo Version: {version}")
        bare_machine("apt-get", "echo mirror is down; exit 100")
    with pytest.raises(UserError, match=message):
        command._install(needs_engine=True, needs_data=True, folder=None)


def test_an_installed_game_is_used_where_there_is_no_apt(bare_machine, tmp_path, monkeypatch):
    game, linked = data_folder(None) / "data", []
    monkeypatch.setattr(stock, "installed_game_folders", lambda: [tmp_path, game])
    monkeypatch.setattr(command, "_link_data", linked.append)
    command._install(needs_engine=False, needs_data=True, folder=None)
    assert linked == [game]


def test_the_device_that_the_engine_will_use_is_the_one_inspected(monkeypatch):
    monkeypatch.setattr(native, "_egl_devices", lambda: [b"EGL_NV_device_cuda", b"EGL_MESA_device_software"])
    is_software = native.is_software_renderer.__wrapped__
    for device, expected in (("0", False), ("1", True)):
        monkeypatch.setenv("EGL_DEVICE", device)
        assert is_software() == expected
    monkeypatch.setenv("EGL_DEVICE", "2")
    with pytest.raises(UserError, match="0 to 1"):
        is_software()
