"""The controller's numbers. `python -m tournament.tune FOLDER` searches each that ends in `tune LOW to HIGH`."""

# Believing the network
CONFIDENCE = 0.8  # above which a detection counts
TRUSTED_RANGE = 23.4  # m at which a sighting's distance is half believed; tune 8 to 50
VELOCITY_GAIN = 0.36  # how fast sightings change the puck's velocity; tune 0.1 to 1
SURPRISE = 5.0  # m of error beyond which a near sighting starts the guess afresh
MISSES_TO_LOSE = 7  # steps unseen where it should be in view; tune 2 to 15
STEPS_TO_LOSE = 50  # steps unseen anywhere

# Choosing a shot
APPROACH_SPEED = 24.7  # m/s at which a kart expects to close on the puck; tune 10 to 40
LONGEST_LEAD = 1.55  # s of the puck's motion that it allows for; tune 0.3 to 3
AIM_WIDTH = 2.5  # m from the goal's middle; tune 0 to 9
DRIFT_ALLOWANCE = 0.76  # the share of the puck's sideways speed that a shot cancels; tune 0 to 1.5

# Taking it
RUN_UP = 6.5  # m behind the puck; tune 2 to 15
WIDEST_SWING = 1.84  # radians round the puck; tune 0.8 to 2.8
LINED_UP = 1.33  # radians off the line of the shot, within which a kart goes for the puck; tune 0.3 to 2
CUT = 1.58  # m beside the puck's centre, to send it square to the side; tune 0.5 to 2.2
CUT_GROWTH = 0.07  # further metres for each metre away; tune 0 to 0.5
BOWLING_RANGE = 23.0  # m; tune 5 to 50
BOWLING_MISS = 0.68  # m by which a bowling ball may miss the puck's centre; tune 0.2 to 2
BOWLING_ANGLE = 0.6  # radians off the line of the shot; tune 0.1 to 1.6

# Driving
STEERING_GAIN = 9.22  # full lock at the inverse of this, in radians; tune 2 to 14
REVERSE_NEAR = 0.43  # radians off course beyond which a kart backs round, at its target; tune 0.2 to 1.5
REVERSE_FAR = 0.97  # the same, far from it; tune 0.6 to 2
TURNING_ROOM = 43.3  # m further away for each further radian; tune 10 to 80
REVERSE_UNTIL = 0.29  # radians off course; tune 0.15 to 1
REVERSE_STEER_SPEED = 2.12  # m/s below which a braking kart steers as in reverse; tune -1 to 5
DRIFT_BEYOND = 0.51  # radians off course; tune 0.2 to 2
TAIL_ROOM = 1.91  # m that a kart needs behind it to reverse; tune 0.5 to 4
STUCK_STEPS = 6  # before a kart tries the other way
ESCAPE_STEPS = 8  # for which it does; tune 3 to 12

# Sharing the work
TURN_COST = 5.95  # m for each radian that a kart must turn; tune 0 to 20
OFF_LINE_COST = 8.02  # m for each radian that it is off the line of the shot; tune 0 to 25
HEAD_START = 2.36  # m for the present attacker; tune 0 to 12
SUPPORT_DISTANCE = 9.82  # m behind the puck, where the other kart waits; tune 0 to 30
POST_RADIUS = 6.87  # m from that place, within which it stops; tune 0 to 20
STRIKE_ANGLE = 1.18  # radians off the line of the shot, within which it attacks too; tune 0 to 2
COVER_STEPS = 13  # for which it waits at a kick-off; tune 0 to 35
