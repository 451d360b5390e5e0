"""Serves the built site, or writes it to a folder for a static host."""
