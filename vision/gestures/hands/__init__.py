"""Finds a hand and its 21 joints in a picture, with the networks that Google trained for MediaPipe."""
