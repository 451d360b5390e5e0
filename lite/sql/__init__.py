"""Plans to SQL. This is the only package that quotes a name or a value."""
