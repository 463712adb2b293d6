"""The model registry and the feature cache."""
