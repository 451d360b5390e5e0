"""The grid's actions: which step each one makes, and when that step joins the one before it."""
