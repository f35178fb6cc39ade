"""The controller's numbers. `python -m tournament.tune FOLDER` searches each that ends in `tune LOW to HIGH`."""

# Believing the network
CONFIDENCE = 0.8  # above which a detection counts
TRUSTED_RANGE = 25.0  # m at which a sighting's distance is half believed; tune 8 to 50
VELOCITY_GAIN = 0.5  # how fast sightings change the puck's velocity; tune 0.1 to 1
SURPRISE = 5.0  # m of error beyond which a near sighting starts the guess afresh
MISSES_TO_LOSE = 6  # steps unseen where it should be in view; tune 2 to 15
STEPS_TO_LOSE = 50  # steps unseen anywhere

# Shooting
LEAD = 0.7  # the share of the puck's motion that a kart allows for; tune 0 to 1.3
AIM_WIDTH = 4.0  # m from the goal's middle; tune 0 to 9
AIM_DEPTH = 2.0  # m behind the goal line; tune -3 to 8
DRIFT_ALLOWANCE = 0.5  # the share of the puck's sideways speed that a shot cancels; tune 0 to 1.5
CONTACT = 0.9  # m behind the puck's centre, at the moment of the hit; tune 0.3 to 1.8
SWING = 0.3  # further metres behind it for each metre away; tune 0.05 to 0.6
RUN_UP = 9.0  # m behind the puck at most; tune 2 to 15
WIDEST_SWING = 1.8  # radians round the puck; tune 0.8 to 2.8

# Driving
STEERING_GAIN = 6.0  # full lock at the inverse of this, in radians; tune 2 to 14
REVERSE_NEAR = 0.7  # radians off course beyond which a kart backs round, at its target; tune 0.2 to 1.5
REVERSE_FAR = 1.2  # the same, far from it; tune 0.6 to 2
TURNING_ROOM = 30.0  # m further away for each further radian; tune 10 to 80
REVERSE_UNTIL = 0.5  # radians off course; tune 0.15 to 1
REVERSE_STEER_SPEED = 1.0  # m/s below which a braking kart steers as in reverse; tune -1 to 5
DRIFT_BEYOND = 0.6  # radians off course; tune 0.2 to 2
TAIL_ROOM = 1.5  # m that a kart needs behind it to reverse; tune 0.5 to 4
STUCK_STEPS = 6  # before a kart tries the other way
ESCAPE_STEPS = 6  # for which it does; tune 3 to 12

# Sharing the work
TURN_COST = 8.0  # m for each radian that a kart must turn; tune 0 to 20
OFF_LINE_COST = 10.0  # m for each radian that it is off the line of the shot; tune 0 to 25
HEAD_START = 4.0  # m for the present attacker; tune 0 to 12
SUPPORT_DISTANCE = 14.0  # m from the puck; tune 0 to 30
SUPPORT_SPEED = 8.0  # m/s at most within that distance; tune 2 to 20
