"""One handler for each state, in the file named for it. Each takes a value, and returns the step to take next.

`steps` has those values. `intake`, `moves` and `requests` hold what more than one handler does.
"""
