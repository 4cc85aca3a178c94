"""The steps of a write. Each looks at how far it has got in Tryton before it acts, so it may be run again."""
