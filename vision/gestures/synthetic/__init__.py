"""Hands that nobody photographed: a jointed model, the signs that it makes, and drawings of it."""
