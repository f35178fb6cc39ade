"""A team-mate that takes orders by hand signs, and plays its own game when it has none."""
