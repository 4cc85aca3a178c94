"""Changing shelf prices and costs."""
