"""Detectors for the `errors` family, one module for each sort of slip."""
