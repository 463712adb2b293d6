"""Authorship profiling: who wrote a text, how sure that is, and which features say so."""
