"""Named Delta tables."""
