import pytest

from agents.roles import constants
from agents.roles.chaser import CHASER
from agents.roles.learned import LEARNED
from agents.roles.machine import ANY, Machine, Situation
from agents.roles.senses import sense
from agents.roles.spotter import SPOTTER
from agents.world import read_condition, read_karts, side_sign
from data import rink
from tournament.engine.game import Controls, Game, Player

ROLES = {"spotter": SPOTTER, "chaser": CHASER, "learned": LEARNED}
FAR = {"position": -50j}  # every kart faces +z, and the puck is at the centre unless it is moved
AT_ITS_POST = {"position": -60j, "puck": -63j}  # there is no room behind this puck
# role, the states that it may be in, the situation, the state that follows
CASES = [
    ("spotter", "kickoff", FAR, "kickoff"),
    ("spotter", "kickoff chase watch strike", {"position": -5j, "puck": 10j}, "strike"),
    ("spotter", "kickoff chase watch strike", FAR | {"lost": True}, "search"),
    ("spotter", "search watch strike", {"position": 30j}, "chase"),
    ("spotter", "chase watch", AT_ITS_POST, "watch"),
    ("spotter", "chase watch strike search", {"still_steps": constants.STUCK_STEPS}, "unstick"),
    ("chaser", "kickoff", FAR, "kickoff"),
    ("chaser", "kickoff", FAR | {"puck": 10j}, "position"),
    ("chaser", "position push", {"position": -20j}, "push"),
    ("chaser", "kickoff position push", FAR | {"lost": True}, "search"),
    ("chaser", "search push", {"position": 20j}, "position"),
    ("chaser", "position push search", {"still_steps": constants.STUCK_STEPS}, "unstick"),
    ("learned", "kickoff chase spot", FAR | {"lost": True}, "search"),
    ("learned", "kickoff", FAR, "kickoff"),
    ("learned", "kickoff search spot", {"puck": 20, "is_chaser": True}, "chase"),
    ("learned", "kickoff search chase", {"puck": 20}, "spot"),
]
for name, resume in (("spotter", "chase"), ("chaser", "position"), ("learned", "spot")):
    states = " ".join(ROLES[name].behaviours)
    CASES += [
        (name, states, {"restarted": True}, "kickoff"),
        (name, states, {"pinned": True}, "wait"),
        (name, states, {"airborne": True}, "hit"),
        (name, states, {"still_steps": 12}, "unstick"),
        (name, states, {"flipped": True}, "unstick"),
        (name, "wait hit unstick", FAR, resume),
    ]


def follow(role, state, situation):
    machine = Machine(role)
    machine.state, machine._steps_in_state = state, 10
    action = machine.act(Situation(**situation))
    assert action.keys() <= set(Controls._fields)
    return machine.state


@pytest.mark.parametrize(("role", "sources", "situation", "target"), CASES)
def test_transition(role, sources, situation, target):
    assert {follow(ROLES[role], source, situation) for source in sources.split()} == {target}


@pytest.mark.parametrize("name", ROLES)
def test_the_cases_cover_every_transition(name):
    role = ROLES[name]
    covered = {(source, target) for case, sources, _, target in CASES if case == name for source in sources.split()}
    for sources, target, _ in role.transitions:
        assert {(source, target) for source in (role.behaviours if sources == ANY else sources.split())} <= covered


@pytest.mark.parametrize("team", [0, 1])
def test_a_team_notices_a_goal_and_the_restart_from_its_karts_alone(team):
    senses, events = None, []
    with Game([Player("wilber")] * 4) as game:
        for step in range(70):
            snapshot = game.snapshot()
            states = snapshot.team_state(team)
            senses = sense(read_karts(states, side_sign(team)), read_condition(states), senses, [{}] * 2)
            events.append((sum(snapshot.score), senses.pinned, senses.restarted))
            if step == 10:  # red's first kart pushes it in
                game.place_kart(0, 57j, 1j)
                game.place_puck(60j, height=rink.PUCK_REST_Y)
            game.step([Controls(acceleration=1)] * 4)
    goal = [score for score, _, _ in events].index(1)
    assert [step for step, (_, _, restarted) in enumerate(events) if restarted] == [0, goal + 30]
    assert [step for step, (_, pinned, _) in enumerate(events) if pinned] == list(range(goal, goal + 30))
