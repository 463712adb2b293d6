"""The service under load and faults, on loopback. Each module is one command that fails if a promise is broken."""
