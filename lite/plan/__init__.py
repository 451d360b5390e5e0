"""Expressions and relations as immutable values. Nothing here does I/O or knows a column's type."""
