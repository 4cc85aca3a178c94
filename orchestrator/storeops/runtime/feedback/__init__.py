"""`assistant.feedback`: marks on turns, the bad cases that they show, and the examples that reviews make of them."""
