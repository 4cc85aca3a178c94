"""Alembic revisions for the engine's and the retail pack's tables."""

VERSION_TABLE = "storeops_version"
HEAD = "0009"
"""Named here so that opening a current database does not import Alembic."""
