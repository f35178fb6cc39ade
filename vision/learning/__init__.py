"""What every trainer shares, the detector's and self-play's alike: the optimiser, checkpoints and hardware."""
