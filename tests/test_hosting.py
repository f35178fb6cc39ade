"""What plays is what was named, it plays the same each time, and a saved result knows when it is out of date."""

import errno
import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest
from conftest import ENVIRONMENT, ROOT, command, processes_in, write_agent

from data.support.errors import MachineFault, UserError
from data.support.names import without_local_paths
from tournament.engine.game import Controls
from tournament.entrants.fingerprints import Fingerprint
from tournament.entrants.remote import RemoteTeam
from tournament.entrants.sources import find_team
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match
from tournament.match.rules import Rules
from tournament.processes import allowance, jobs
from tournament.processes.child import Child


class Played:
    """Two steps against the engine's AI, in a fresh process."""

    def __init__(self, team, forked=True, **rules):
        self.source, steps = find_team(str(team)), []
        with RemoteTeam(self.source, forked=forked) as red:
            self.result = Match.between(red, EngineAI(), Rules(steps=2, **rules)).play([steps.append]).teams[0]
        self.controls = [step.controls[0::2] for step in steps]
        self.fingerprint = Fingerprint.from_json(json.loads(json.dumps(red.fingerprint().to_json())))

    @property
    def steer(self):
        assert not self.result.forfeited, self.result.message
        return self.controls[0][0].steer

    def holds(self):
        return self.fingerprint.holds(self.source)


def steering(folder, value, top=""):
    return write_agent(folder, f"return [{{'steer': {value}}}]", top=top)


def self_importing(folder, own_name, value):
    steering(folder, value).joinpath("__init__.py").rename(folder / "player.py")
    (folder / "__init__.py").write_text(f"from {own_name}.player import Team")
    return folder


@pytest.mark.parametrize(("original", "copy"), [("state_agent", "old"), ("my_bot", "old"), ("my_bot", "state_agent")])
def test_a_copied_folder_plays_its_own_code(tmp_path, monkeypatch, original, copy):
    monkeypatch.chdir(tmp_path)
    self_importing(tmp_path / original, original, 1)
    assert Played(self_importing(tmp_path / copy, original, 0.25)).steer == 0.25


def test_a_team_can_still_build_on_the_one_beside_it(tmp_path):
    self_importing(tmp_path / "state_agent", "state_agent", 1)
    wrapper = self_importing(tmp_path / "wrapper", "wrapper", 0)
    (wrapper / "player.py").write_text("from state_agent.player import Team")
    assert Played(wrapper).steer == 1


def test_a_copied_folder_never_plays_the_originals_weights(tmp_path):
    (steering(tmp_path / "state_agent", "float(open('state_agent/w.txt').read())") / "w.txt").write_text("1")
    old = shutil.copytree(tmp_path / "state_agent", tmp_path / "old")
    assert Played(old).steer == 1
    (old / "w.txt").write_text("0.5")
    assert "it opens state_agent/w.txt, which is another team's" in Played(old).result.message


def test_an_edit_of_the_same_size_and_time_is_played(tmp_path):
    file = steering(tmp_path / "bot", 0.25) / "__init__.py"
    before, first = file.stat(), Played(file.parent)
    steering(file.parent, 0.75)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (first.steer, first.holds(), Played(file.parent).steer) == (0.25, False, 0.75)


def test_a_name_that_means_two_things_is_explained(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_agent(tmp_path / "state_agent")
    assert [find_team(text).kind for text in ("state_agent", "state_agent:")] == ["folder", "shipped"]
    assert ["your folder;" in line for line in capsys.readouterr().err.splitlines()] == [True, False]


LOGGING = """
import logging
if not os.path.exists('bot/history'): open('bot/history', 'w').write('header')
open('bot/history', 'a').write(str(time.time()))
logging.basicConfig(filename=f'bot/{time.time()}.log')
import glob, helper
latest = glob.glob('checkpoints/*')
open(f'logs/{len(os.listdir("logs"))}', 'w')
extra = os.path.exists('bot/extra.json')
"""


@pytest.mark.parametrize(
    "changed", ["outside.txt", "helper.py", "bot/new.pt", "bot/extra.json", "bot/gain.txt", "checkpoints/9.pt"]
)
def test_a_fingerprint_ignores_logs_and_covers_all_that_is_read(tmp_path, changed):
    bot = steering(tmp_path / "bot", "float(open('outside.txt').read()) * float(open('bot/gain.txt').read())", LOGGING)
    for name in ("outside.txt", "helper.py", "bot/gain.txt"):
        (tmp_path / name).write_text("0.5")
    for name in ("checkpoints", "logs"):
        (tmp_path / name).mkdir()
    first, second = Played(bot), Played(bot)
    assert first.steer == 0.25 and first.holds() and second.holds()
    (tmp_path / changed).write_text("0.7")
    assert not first.holds() and not second.holds()


def test_a_team_that_remembers_in_a_file_is_never_vouched_for(tmp_path):
    assert not Played(steering(tmp_path / "bot", 1, "print(1, file=open('past', 'a')); open('past').read()")).holds()


def test_a_fingerprint_names_our_modules_and_the_libraries():
    played = Played("striker_agent")
    paths = [path for _, path, _ in played.fingerprint.uses]
    assert played.holds() and not played.fingerprint.holds(find_team("goalie_agent"))
    assert str(ROOT / "agents" / "world.py") in paths
    assert any(path.endswith(f"numpy-{np.__version__}.dist-info") for path in paths)
    assert Played("striker_agent").fingerprint.digest == played.fingerprint.digest


@pytest.mark.parametrize("fault", ["def half_typed(", "import helper", "open('w.txt').read() or os._exit(1)"])
def test_a_forfeit_lapses_when_its_cause_is_mended(tmp_path, fault):
    (tmp_path / "w.txt").touch()
    broken = Played(steering(tmp_path / "bot", 1, fault))
    assert broken.result.forfeited and broken.holds()
    if "helper" in fault:
        (tmp_path / "helper.py").touch()
    elif "w.txt" in fault:
        (tmp_path / "w.txt").write_text("1")
    else:
        steering(tmp_path / "bot", 1)
    assert not broken.holds()


def test_a_file_that_changes_during_the_match_is_not_vouched_for(tmp_path):
    source = find_team(str(steering(tmp_path / "bot", 1)))
    with RemoteTeam(source, forked=True) as team:
        team.load()()
        steering(tmp_path / "bot", -1)
    assert not team.fingerprint().holds(source)


RANDOM = """
import random, tempfile, numpy as np
at_import, own = random.random(), np.random.default_rng()
calls = []
open('names', 'a').write(os.path.basename(tempfile.mktemp()) + ' ')
"""


def test_the_same_match_has_the_same_random_numbers_and_no_memory(tmp_path):
    act = """calls.append(1)
return [{'steer': at_import * random.random(), 'acceleration': np.random.rand() / len(calls)},
        {'steer': own.random() * random.Random().random(), 'acceleration': hash('text') % 99 / 99}]"""
    bot = write_agent(tmp_path / "bot", act, top=RANDOM)
    first, again, unforked, other = Played(bot), Played(bot), Played(bot, False), Played(bot, item_seed=1)
    assert first.controls == again.controls == unforked.controls
    assert all(ours.steer != theirs.steer for ours, theirs in zip(first.controls[0], other.controls[0]))
    assert len(set((tmp_path / "names").read_text().split())) == 4


FINISHING = """
import atexit, subprocess
import gzip
log, packed = open('bot.log', 'w'), gzip.open('bot.gz', 'wt')
packed.write('whole')
atexit.register(lambda: time.sleep(0.2) or open('goodbye', 'w'))
helper = subprocess.Popen(['sleep', '600'])
"""


def wait_until_empty(folder):
    deadline = time.monotonic() + 60
    while processes_in(folder) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not processes_in(folder)


@pytest.mark.parametrize("forked", [False, True])
@pytest.mark.parametrize(("then", "status"), [("", "ok"), ("1 / 0", "crashed"), ("while True: pass", "timed_out")])
def test_a_team_gets_to_finish_writing(tmp_path, forked, then, status):
    bot = write_agent(tmp_path / "bot", f"log.write('step')\n{then}", top=FINISHING)
    assert Played(bot, forked, act_timeout=0.3).result.status == status
    assert (tmp_path / "bot.log").read_text().startswith("step") and (tmp_path / "goodbye").exists()
    assert gzip.decompress((tmp_path / "bot.gz").read_bytes()) == b"whole"
    wait_until_empty(tmp_path)


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGKILL])
def test_a_closed_terminal_or_a_kill_leaves_no_process(tmp_path, how):
    write_agent(tmp_path / "tree/bot", f"open({str(tmp_path / 'reached')!r}, 'w'); time.sleep(600)", top=FINISHING)
    archive, scratch = shutil.make_archive(tmp_path / "bot", "zip", tmp_path / "tree"), tmp_path / "scratch"
    scratch.mkdir()
    arguments = command("tournament.runner", archive, "AI")
    options = {"cwd": tmp_path, "env": ENVIRONMENT | {"TMPDIR": str(scratch)}}
    with subprocess.Popen(
        arguments, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL), **options
    ) as runner:
        while not (tmp_path / "reached").exists():
            assert runner.poll() is None
            time.sleep(0.05)
        runner.send_signal(how)
    wait_until_empty(tmp_path)
    assert how == signal.SIGKILL or not list(scratch.glob("stk-hockey*"))


def test_a_child_outlives_the_thread_that_started_it():
    started = []

    def start():
        started.append(Child("random", "Random"))
        started[0].ask("seed", (3,), 30)
        started[0].answer()

    thread = threading.Thread(target=start)
    thread.start()
    thread.join()
    with closing(started[0]) as child:
        child.ask("random", (), 30)
        assert child.answer() == random.Random(3).random()


def test_time_without_a_core_is_not_the_teams(monkeypatch):
    """A stopped process stands in for one that a busy machine never runs."""
    with closing(Child("builtins", "list")) as child:
        child.ask("copy", (), 30)
        child.answer()
        process = psutil.Process(child._process.pid)
        process.suspend()
        threading.Timer(1, process.resume).start()
        child.ask("copy", (), 0.2)
        assert child.answer() == []
        monkeypatch.setattr(allowance, "_LEAST_PATIENCE_SECONDS", 0)
        process.suspend()
        child.ask("copy", (), 0.02)
        with pytest.raises(MachineFault, match="too busy"):
            child.answer()
        process.resume()


@pytest.mark.parametrize("act", ["with open('/dev/full', 'w') as log: log.write('x')", "os.kill(os.getpid(), 9)"])
def test_a_full_disk_or_memory_is_no_forfeit(tmp_path, act):
    with pytest.raises(MachineFault, match="bot could not play"):
        Played(write_agent(tmp_path / "bot", act))


@pytest.mark.parametrize(("owner", "name"), [(tempfile, "mkdtemp"), (shutil, "copyfileobj")])
def test_no_room_to_unpack_is_no_forfeit(tmp_path, monkeypatch, owner, name):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    archive = shutil.make_archive(tmp_path / "bot", "zip", write_agent(tmp_path / "tree"))
    monkeypatch.setattr(owner, name, fail)
    with pytest.raises(MachineFault, match="No space"):
        Played(archive)


def test_a_job_that_the_machine_fails_is_left_out_and_the_rest_go_on():
    fault = "from data.support.errors import MachineFault; raise MachineFault('full')"
    assert [result for _, result in jobs.run_jobs(exec, [fault, "pass"], 1)] == [jobs.Crash("full"), None]


@pytest.mark.parametrize("zipped", [False, True])
def test_messages_hold_no_absolute_path(tmp_path, zipped):
    act = "import json, numpy\ntry: json.loads('')\nexcept ValueError: numpy.load(os.path.abspath('bot/w.npy'))"
    team = write_agent(tmp_path / "my work" / "bot", act)
    message = Played(shutil.make_archive(tmp_path / "z", "zip", team.parent) if zipped else team).result.message
    assert 'File "bot/__init__.py"' in message and "'bot/w.npy'" in message and '"site-packages/numpy/' in message
    assert not any(start in message for start in ('"/', "'/", " /", '"~', "tournament"))


def test_paths_start_from_the_nearest_folder():
    text = "'/srv/ann/work/bot/a.py' /srv/ann/w.pt, /srv/ann/work and /srv/ann/work2/b, not /opt/srv/ann"
    assert without_local_paths(text, Path("/srv/ann/work")) == "'bot/a.py' ../w.pt, . and ../work2/b, not /opt/srv/ann"


def test_the_runner_says_what_the_course_would_do(tmp_path):
    played = Played(
        write_agent(tmp_path / "bot", "return [{'steer': np.array([0.5])}]", ("tux",), "import numpy as np")
    )
    assert played.controls[0] == [Controls(steer=0.5), Controls()]
    assert ["would mark this 0" in notice for notice in played.result.notices] == [True, True]


@pytest.mark.parametrize("stored_as", ["modèle.txt", "mode\u0300le.txt", "modXXle.txt"])
def test_accented_names_are_found_once_unzipped(tmp_path, stored_as):
    bot = steering(tmp_path / "bot", "float(open('bot/modèle.txt').read())")
    archive = tmp_path / os.fsdecode(b"Jos\xe9.zip")
    with zipfile.ZipFile(archive, "w") as packed:
        packed.write(bot / "__init__.py", "a/b/c/d/e/bot/__init__.py")
        packed.writestr(f"a/b/c/d/e/bot/{stored_as}", "0.5")
    archive.write_bytes(archive.read_bytes().replace(b"modXXle", "modèle".encode()))  # as Info-ZIP, with no flag
    played = Played(archive)
    assert (played.steer, played.result.name, played.holds()) == (0.5, r"Jos\xe9", True)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "odd.zip is an empty zip"),
        (["a/" * 12 + "__init__.py"], "within 10 folders"),
        (["a/b.py"], "no folder in it"),
    ],
)
def test_a_zip_without_an_agent_is_refused_with_the_cause(tmp_path, names, message):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as packed:
        for name in names:
            packed.writestr(name, "")
    with pytest.raises(UserError, match=message) as refusal:
        find_team(str(tmp_path / "odd.zip")).package(tmp_path / "scratch")
    assert "/" not in str(refusal.value)
