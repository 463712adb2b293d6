"""Whether two texts have one writer, as a likelihood ratio against a reference population."""
