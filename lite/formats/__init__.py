"""Files to sources, and plans to files."""
