"""HTTP, under deadlines."""
