"""The ways of reading the puck off the U-Net's features. Each is one file, with its loss; see `base.Head`."""
