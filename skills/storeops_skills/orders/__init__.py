"""Online orders."""
