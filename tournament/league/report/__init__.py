"""A league as one web page, which its script draws from the data inside it."""
