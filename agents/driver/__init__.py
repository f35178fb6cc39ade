"""The learned driver: what it sees, what it can do, and its network."""
