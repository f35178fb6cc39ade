"""The only door to pystk."""
