"""The index in PostgreSQL, so that a worker holds none."""
