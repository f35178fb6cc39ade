"""Everything that runs matches on the engine."""
