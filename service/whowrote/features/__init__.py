"""Feature families: each learns its vocabulary, counts, and locates a feature in a text."""
