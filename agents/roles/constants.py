"""The hand-written roles' numbers. `python -m tournament.tune paper_agent` searches each that has a range."""

# Choosing a shot
LEAD = 0.921  # the share of the puck's motion that a kart allows for; tune 0.3 to 1.3
LONGEST_LEAD = 2.02  # s; tune 0.5 to 3.5
AIM_WIDTH = 3.33  # m from the goal's middle; tune 0 to 9
AIM_DEPTH = 1.0  # m behind the goal line; tune -4 to 8
DRIFT_ALLOWANCE = 0.71  # the share of the puck's sideways speed that a shot cancels; tune 0 to 1.5

# Getting behind the puck
RUN_UP = 4.8  # m from the puck; tune 2 to 14
RUN_UP_GROWTH = 0.168  # further metres for each metre away; tune 0 to 0.5
WIDEST_SWING = 1.92  # radians round the puck; tune 0.8 to 2.8
BOARDS_MARGIN = 1.11  # m; tune 0 to 3
ARRIVAL_SPEED = 14.0  # m/s at the start of the run-up; tune 3 to 22
LINED_UP = 0.85  # radians off the line of the shot, within which the Chaser pushes; tune 0.3 to 1.5
OFF_LINE = 0.757  # further radians, beyond which it gives up; tune 0 to 1
ROOM_BEHIND = 2.26  # m; with less, the puck is cornered; tune 0 to 6
CORNERED_ALLOWANCE = 0.14  # further radians off the line for a cornered puck; tune 0 to 2

# Hitting it
CUT = 1.41  # m to the side of the puck's centre, for a square cut; tune 0.5 to 2
SWING = 0.122  # further metres for each metre away; tune 0 to 0.5
BOWLING_RANGE = 29.9  # m; tune 10 to 50
BOWLING_CUT = 0.95  # radians off the line, within which a kart aims a ball; tune 0.2 to 1.3
BOWLING_WIDTH = 7.2  # m from the goal's middle, within which the puck must be expected; tune 4 to 30
CAKE_RANGE = 18.2  # m from the puck; tune 8 to 50

# Driving
STEERING_GAIN = 9.5  # full lock at the inverse of this, in radians; tune 3 to 16
REVERSE_NEAR = 0.43  # radians off course beyond which a kart backs round, at its target; tune 0.1 to 1.3
REVERSE_FAR = 1.0  # the same, far from it; tune 0.5 to 1.8
TURNING_ROOM = 29.6  # m further away for each further radian; tune 10 to 90
REVERSE_UNTIL = 0.355  # radians off course; tune 0.1 to 0.9
REVERSE_STEER_SPEED = 2.07  # m/s below which a braking kart steers as in reverse; tune -1 to 5
DRIFT_BEYOND = 0.45  # radians off course; tune 0.15 to 1.5
STUCK_STEPS = 6  # before a kart backs out; tune 2 to 12
BOX_DETOUR = 5.9  # m that an unarmed kart goes out of its way for an item; tune 0 to 20

# The kick-off and the Spotter
COVER_STEPS = 16  # for which the Chaser waits while the Spotter kicks off; tune 0 to 35
WATCH_DISTANCE = 16.8  # m behind the puck; tune 6 to 35
WATCH_CENTRING = 0.255  # the share of the way from there to the rink's long axis; tune 0 to 1
WATCH_SLACK = 10.3  # m from that post, within which the Spotter stays; tune 3 to 20
STRIKE_RANGE = 38.5  # m from the puck, within which it takes a shot; tune 8 to 60
STRIKE_ANGLE = 1.13  # radians off the line of that shot; tune 0.2 to 1.6
