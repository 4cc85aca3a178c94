"""What every other folder stands on: the table of transitions, the request, the reply, errors and settings."""
