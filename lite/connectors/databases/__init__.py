"""PostgreSQL, MySQL and SQLite. `database.py` has what they share, and each has a module for its driver and its SQL."""
