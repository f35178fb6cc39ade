"""What your network chooses from. Add, remove or change any move: the network's size follows by itself."""

CONTROLS = ["steer", "acceleration", "brake", "nitro", "drift", "rescue", "fire"]  # the trainers rely on this order

# Steering is positive to the right. The engine responds to about its square, so the steps are finer than they look.
MOVES: list[dict[str, float]] = [
    *({"acceleration": 1, "steer": steer} for steer in (-1, -0.7, -0.4, 0, 0.4, 0.7, 1)),
    *({"brake": 1, "steer": steer} for steer in (-1, -0.6, 0, 0.6, 1)),  # a kart turns three times faster in reverse
    *({"acceleration": 1, "drift": 1, "steer": steer} for steer in (-1.0, 1.0)),
    {"acceleration": 1, "fire": 1},
    {"rescue": 1},
    {},  # coast
]
