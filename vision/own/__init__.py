"""A student's own network: found in their agent's package, checked, trained, and saved back there."""
