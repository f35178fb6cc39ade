"""From sightings to one belief about the puck."""
