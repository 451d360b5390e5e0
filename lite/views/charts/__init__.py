"""A chart's settings, and what the page draws for them, worked out over all the rows."""
