"""SimCLR and GameCLR: pre-training without labels, and probes of what it learns."""
