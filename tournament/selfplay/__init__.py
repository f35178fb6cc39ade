"""Trains the driver with PPO in the surrogate rink: `python -m tournament.selfplay`."""
