"""Choosing among candidates whose texts come with the question."""
