"""Training and bulk scoring in the background."""
