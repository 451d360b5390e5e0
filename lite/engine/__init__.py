"""Runs plans: finds the columns that they need, proves and caches those, and hands back Arrow."""
