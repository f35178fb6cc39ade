"""The ways of reading the puck off the U-Net's features. Each gives the same `Output`."""
