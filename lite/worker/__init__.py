"""The doorway from the page."""
