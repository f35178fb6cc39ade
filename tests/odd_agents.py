"""Odd agents, each with what the course's own grader made of it.

Every agent that plays drives at the puck, so that a mark tells whether its actions reached the engine unchanged.
"""

import textwrap
import zipfile
from typing import NamedTuple

from numpy import __version__ as numpy_version
from numpy.lib import NumpyVersion

PLAYS, ZERO, ZERO_ONCE = "plays", "0 in all", "0 against the first opponent"
PLAYER = """
import cmath, collections, os, sys, time
{top}

def drive(kart, puck, goal):
    position, front = (complex(kart[key][0], kart[key][2]) for key in ("location", "front"))
    target = puck - cmath.rect(min(1 + 0.3 * abs(puck - position), 8), cmath.phase(goal - puck))
    bearing = cmath.phase((target - position) / (front - position))
    steer = max(-1.0, min(1.0, -8 * bearing))
    return dict(brake=True, steer=-steer) if abs(bearing) > 1.1 else dict(acceleration=1.0, steer=steer)

class Team:
    {declares}
    matches = 0

    def new_match(self, team, num_players):
        self.goal, self.matches, self.step = 64.5j * (1 - 2 * team), self.matches + 1, 0
        return {karts}

    def act(self, own, others, soccer):
        self.step += 1
        x, _, z = soccer["ball"]["location"]
        actions = [drive(player["kart"], complex(x, z), self.goal) for player in own]
{act}
        return actions
"""


class Odd(NamedTuple):
    verdict: str
    says: str = ""  # a part of what we tell its author
    top: str = ""
    karts: str = "['wilber']"
    act: str = ""
    declares: str = "agent_type = 'state'"
    init: str | None = "from .player import Team"
    folder: str = "state_agent"
    beside: tuple[str, ...] = ()  # more files, by their paths from the top of the zip
    zipped: bool = True

    def files(self):
        code = PLAYER.format(**self._asdict() | {"act": textwrap.indent(self.act, " " * 8)})
        inside = {"player.py": code, "w.txt": "1", "__init__.py": self.init}
        prefix = self.folder if self.folder.endswith("\\") else f"{self.folder}/"
        files = {f"{prefix}{name}".lstrip("/"): text for name, text in inside.items() if text is not None}
        return files | dict.fromkeys(self.beside, "")

    def write(self, place):
        """The path to give a grader."""
        place.mkdir(parents=True, exist_ok=True)
        if self.zipped:
            with zipfile.ZipFile(place / "odd.zip", "w") as archive:
                for name, text in self.files().items():
                    archive.writestr(name, text)
            return place / "odd.zip"
        for name, text in self.files().items():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_text(text)
        return place / self.folder


def each(statement):
    return f"for action in actions: {statement}"


_ARRAY_AS_NUMBER = (ZERO, "one number") if NumpyVersion(numpy_version) >= "2.4.0" else (PLAYS, "")
_NUMPY = "import numpy as np"
_HERE = "os.path.dirname(__file__)"
ODD_AGENTS = {
    "plain": Odd(PLAYS),
    # Kart lists
    "tuple_of_karts": Odd(ZERO, "must return a list", karts="('tux', 'tux')"),
    "kart_as_string": Odd(PLAYS, "each letter", karts="'wilber'"),
    "no_karts": Odd(PLAYS, karts="None"),
    "unknown_kart": Odd(PLAYS, "plays as tux", karts="['mario', b'wilber', None]"),
    "kart_as_number": Odd(ZERO, "must be a string", karts="[1, 2]"),
    # Replies
    "steer_in_array": Odd(*_ARRAY_AS_NUMBER, _NUMPY, act=each("action['steer'] = np.array([0.5])")),
    "brake_in_array": Odd(PLAYS, top=_NUMPY, act=each("action['brake'] = np.array([action.get('brake', 0)])")),
    "steer_as_text": Odd(ZERO, "one number", act=each("action['steer'] = '0.5'")),
    "negative_throttle": Odd(PLAYS, "wraps", act=each("action['acceleration'] = -0.01 * ('brake' not in action)")),
    "huge_steer": Odd(PLAYS, "cuts it off", act=each("action['steer'] *= 50")),
    "not_a_number": Odd(PLAYS, "processor", act="actions[1]['steer'] = float('nan')"),
    "unknown_control": Odd(ZERO, "not a control", act=each("action['accel'] = 1")),
    "numbered_dict": Odd(PLAYS, act="actions = dict(enumerate(actions))"),
    "one_dict": Odd(ZERO, "one dict a kart", act="actions = actions[0]"),
    "generator": Odd(ZERO, "one dict a kart", act="actions = iter(actions)"),
    "one_action": Odd(PLAYS, act="actions.pop()"),
    "none_for_a_kart": Odd(ZERO, "must be a dict", act="actions[1] = None"),
    # The object's life
    "raises_once": Odd(ZERO_ONCE, "ValueError: once", act="if self.matches == 2: raise ValueError('once')"),
    "tires": Odd(PLAYS, act="if self.matches > 10: return None"),
    "exits": Odd(ZERO, "ends the grader", act="if self.matches == 2: sys.exit()"),
    "dies": Odd(ZERO, "exited with status 3", act="if self.matches == 2: os._exit(3)"),
    "parses_arguments": Odd(ZERO, "command line", "import argparse; argparse.ArgumentParser().parse_args()"),
    "no_type": Odd(ZERO, "agent_type", declares=""),
    "misspelt_type": Odd(PLAYS, "agent_type", declares="agent_type = 'State'"),
    "seeds_itself": Odd(PLAYS, top="import random; random.seed(1)", act="actions[0]['steer'] += random.gauss(0, .2)"),
    # The working directory
    "relative_path": Odd(ZERO, "never changes into", "open('state_agent/w.txt').close()"),
    "relative_path_in_folder": Odd(PLAYS, "once handed in", "open('state_agent/w.txt').close()", zipped=False),
    "bare_name_in_folder": Odd(ZERO, "never changes into", "open('w.txt').close()", zipped=False),
    "path_from_file": Odd(PLAYS, top=f"open(os.path.join({_HERE}, 'w.txt')).close()"),
    "writes_a_log": Odd(PLAYS, top="open('log.txt', 'w').close()"),
    # Imports
    "imports_our_team": Odd(ZERO, "kit is not on the grader", init="from agents.teams.state_agent import Team"),
    "imports_our_engine": Odd(ZERO, "kit is not on the grader", "from tournament.engine import game"),
    "imports_matplotlib": Odd(PLAYS, top="import matplotlib"),
    "imports_scipy": Odd(ZERO, "scipy is not on the grader", "import scipy"),
    "imports_scipy_late": Odd(ZERO, "scipy is not", act="import importlib; importlib.import_module('scipy')"),
    "tries_psutil": Odd(PLAYS, top="import importlib.util; assert not importlib.util.find_spec('psutil')"),
    "imports_recorders": Odd(PLAYS, top="from tournament.utils import BaseRecorder\nclass Mine(BaseRecorder): pass"),
    "imports_pystk": Odd(PLAYS, "written rule", "import pystk"),
    "imports_itself": Odd(PLAYS, init="from state_agent.player import Team"),
    "renamed": Odd(ZERO, "named ab123", init="from state_agent.player import Team", folder="ab123"),
    "imports_without_dot": Odd(ZERO, "from . import player", init="from player import Team"),
    "extends_the_path": Odd(PLAYS, top=f"sys.path.append({_HERE}); import data", beside=("state_agent/data.py",)),
    "imports_a_sibling": Odd(PLAYS, "once handed in", "import shared", beside=("shared.py",), zipped=False),
    # Layouts
    "macos": Odd(ZERO, "The Finder", beside=("__MACOSX/state_agent/._player.py",)),
    "hidden_folder": Odd(ZERO, "malformed", beside=(".git/HEAD",)),
    "no_folder": Odd(ZERO, "Zip the folder", folder=""),
    "backslashes": Odd(ZERO, "backslashes", folder="state_agent\\"),
    "nested": Odd(ZERO, "final/state_agent", folder="final/state_agent"),
    "no_init": Odd(ZERO, "__init__.py", init=None),
    "empty_init": Odd(ZERO, "import Team", init=""),
    "dot_in_name": Odd(ZERO, "dot", folder="agent.v2"),
    "space_in_name": Odd(PLAYS, folder="my agent-2"),
    "named_like_ours": Odd(PLAYS, init="from agents.player import Team", folder="agents"),
    "named_like_a_library": Odd(ZERO, "Rename", folder="random"),
    "path_leaves_the_zip": Odd(PLAYS, folder="../state_agent"),
}
