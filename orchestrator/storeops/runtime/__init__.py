"""The `Orchestrator`, its wiring, and the loop that takes a turn."""
