"""The HTTP service: parse, call `analysis`, serialise."""
