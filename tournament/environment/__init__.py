"""The real engine as a PettingZoo parallel environment: `from tournament.environment.hockey import HockeyEnv`."""
