import json
import os
import stat

import pytest

from data.storage.files import atomic_path, atomic_write, growing_output, write_json
from data.storage.folders import owned_folder
from data.storage.outputs import check_outputs
from data.support.errors import UserError


def write_by_file(path, then):
    with atomic_write(path) as file:
        file.write(b"new")
        then()


def write_by_name(manager):
    def write(path, then):
        with manager(path) as name:
            assert name.suffix == path.suffix
            name.write_bytes(b"new")
            then()

    return write


WRITERS = pytest.mark.parametrize("write", [write_by_file, write_by_name(atomic_path), write_by_name(growing_output)])


@WRITERS
def test_a_failure_leaves_the_earlier_file_and_success_keeps_links_and_rights(tmp_path, write):
    real, link = tmp_path / "real.bin", tmp_path / "link.bin"
    real.write_bytes(b"earlier")
    real.chmod(0o600)
    link.symlink_to(real)
    with pytest.raises(ZeroDivisionError):
        write(link, lambda: 1 / 0)
    assert real.read_bytes() == b"earlier"
    write(link, lambda: None)
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, b"new", 0o600)
    assert not list(tmp_path.glob(".*"))


@WRITERS
def test_a_pipe_is_written_to(tmp_path, write):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(tmp_path / "pipe", lambda: None)
        assert reader.read() == b"new"
    assert (tmp_path / "pipe").is_fifo()


def test_every_unfinished_recording_is_kept(tmp_path):
    for text in ("first", "second", "third"):
        with pytest.raises(KeyboardInterrupt), growing_output(tmp_path / "m.pkl") as path:
            path.write_text(text)
            raise KeyboardInterrupt
    kept = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert kept == {"m.pkl": "first", "m.unfinished.pkl": "second", "m.unfinished-2.pkl": "third"}


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["in.zip"], "needs"),
        (["agent/../soft"], "needs"),
        (["hard"], "needs"),
        (["later.sqlite"], "needs"),
        (["agent/player.py"], "a part of agent"),
        (["agent"], "is a folder"),
        (["in.zip/out"], "not a folder"),
        (["out", "agent/../out"], "two outputs"),
    ],
)
def test_no_output_replaces_an_input(tmp_path, outputs, message):
    (tmp_path / "agent").mkdir()
    for name in ("in.zip", "agent/player.py", "old.json"):
        (tmp_path / name).touch()
    (tmp_path / "soft").symlink_to("in.zip")
    os.link(tmp_path / "in.zip", tmp_path / "hard")
    inputs = [tmp_path / "in.zip", tmp_path / "agent", tmp_path / "later.sqlite", None]
    check_outputs([tmp_path / "old.json", tmp_path / "agent/new.json", None], inputs)
    with pytest.raises(UserError, match=message):
        check_outputs([tmp_path / name for name in outputs], inputs)


def test_a_refused_start_does_not_block_the_folder(tmp_path):
    with pytest.raises(UserError, match="typo"), owned_folder(tmp_path, {"start": "typo"}):
        raise UserError("typo")
    with owned_folder(tmp_path, {"start": "right"}):
        assert json.loads((tmp_path / "settings.json").read_text()) == {"start": "right"}


def test_a_run_can_be_given_more_but_nothing_else(tmp_path):
    write_json(tmp_path / "settings.json", {"epochs": 2, "rate": 1})

    def start(**settings):
        with owned_folder(tmp_path, settings, may_grow=["epochs"], added={"head": "pucknet"}):
            return json.loads((tmp_path / "settings.json").read_text())["epochs"]

    with pytest.raises(UserError, match="head was 'pucknet'"):
        start(epochs=2, rate=1, head="pointer")
    assert start(epochs=5, rate=1, head="pucknet") == 5
    with pytest.raises(UserError, match="epochs was 5; rate was 1"):
        start(epochs=4, rate=2)
