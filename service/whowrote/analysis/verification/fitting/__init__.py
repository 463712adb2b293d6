"""Trains a verifier. Serving does not import it."""
