"""Numbers, dates and names in a text."""
