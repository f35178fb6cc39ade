"""A student's own state agent, as the trainers see it."""
