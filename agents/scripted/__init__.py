"""Hand-written sparring partners."""
