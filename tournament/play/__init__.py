"""Drive a kart in the browser, or watch two teams live: `python -m tournament.play`."""
