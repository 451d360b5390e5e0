"""Our implementation of the Delta Lake protocol: reading the log, scanning, and committing (see transaction.py)."""
