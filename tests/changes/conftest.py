from tests.changes.shelves.talking import work  # noqa: F401
