"""Calling tools: within limits, with permission, and on the tape."""
