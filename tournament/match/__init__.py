"""One match: its rules, who controls each kart, the loop and the result."""
