"""What `Host` sets up in a team's process. That may be another environment's: Python 3.9 or later, with NumPy."""
