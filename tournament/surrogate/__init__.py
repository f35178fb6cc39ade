"""A flat, compiled stand-in for the engine. It is for training and never supplies a score."""
