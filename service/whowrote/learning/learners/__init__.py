"""The learners, and the scorers that they fit."""
