"""The catalog: Delta tables by name, with their branches, tags and cursors."""
